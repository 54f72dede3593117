// Opus's workload: encodes and decodes a synthetic signal, once as music and once as speech.
#include "opus.h"
#include "input.h"

enum { RATE = 48000, FRAME = 960, FRAMES = 20 };

static void round_trip(int application, int bitrate)
{
    OpusEncoder *encoder = opus_encoder_create(RATE, 1, application, NULL);
    OpusDecoder *decoder = opus_decoder_create(RATE, 1, NULL);
    uint32_t noise = 1, sum = 0;
    int total = 0;
    opus_encoder_ctl(encoder, OPUS_SET_BITRATE(bitrate));
    for (int frame = 0, t = 0; frame < FRAMES; frame++) {
        opus_int16 pcm[FRAME];
        unsigned char packet[1500];
        for (int i = 0; i < FRAME; i++, t++) {
            noise = noise * 1664525 + 1013904223;
            pcm[i] = t * (200 + frame * 9) % 9000 + t % 131 * 40 + (int)(noise >> 23) - 7000;
        }
        int size = opus_encode(encoder, pcm, FRAME, packet, sizeof packet);
        if (size < 0 || opus_decode(decoder, packet, size, pcm, FRAME, 0) != FRAME)
            exit(1);
        sum = checksum(checksum(sum, packet, size), pcm, sizeof pcm);
        total += size;
    }
    printf("%d %08x\n", total, sum);
}

int main(void)
{
    round_trip(OPUS_APPLICATION_AUDIO, 96000);
    round_trip(OPUS_APPLICATION_VOIP, 16000);
    return 0;
}
