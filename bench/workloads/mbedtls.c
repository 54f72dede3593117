// The workload of Mbed TLS: hashes and encrypts the input, and computes a modular power.
#include "input.h"
#include "mbedtls/bignum.h"
#include "mbedtls/chachapoly.h"
#include "mbedtls/gcm.h"
#include "mbedtls/sha256.h"
#include "mbedtls/sha512.h"

#define CHECK(call)                                                                                                    \
    do {                                                                                                               \
        if (call)                                                                                                      \
            return __LINE__;                                                                                           \
    } while (0)

int main(void)
{
    size_t size;
    unsigned char *text = read_input(200000, &size), *out = malloc(size), key[64], tag[16];
    mbedtls_gcm_context gcm;
    mbedtls_chachapoly_context chacha;
    mbedtls_mpi base, exponent, modulus, power;

    CHECK(mbedtls_sha512_ret(text, size, key, 0));
    mbedtls_gcm_init(&gcm);
    CHECK(mbedtls_gcm_setkey(&gcm, MBEDTLS_CIPHER_ID_AES, key, 256));
    CHECK(mbedtls_gcm_crypt_and_tag(&gcm, MBEDTLS_GCM_ENCRYPT, size, key + 32, 12, NULL, 0, text, out, 16, tag));
    printf("%08x\n", checksum(0, tag, sizeof tag));
    CHECK(mbedtls_sha256_ret(out, size, key, 0));
    mbedtls_chachapoly_init(&chacha);
    CHECK(mbedtls_chachapoly_setkey(&chacha, key));
    CHECK(mbedtls_chachapoly_encrypt_and_tag(&chacha, size, key + 32, NULL, 0, text, out, tag));
    printf("%08x\n", checksum(0, tag, sizeof tag));

    mbedtls_mpi_init(&base), mbedtls_mpi_init(&exponent), mbedtls_mpi_init(&modulus), mbedtls_mpi_init(&power);
    out[383] |= 1;
    CHECK(mbedtls_mpi_read_binary(&base, out, 128));
    CHECK(mbedtls_mpi_read_binary(&exponent, out + 128, 128));
    CHECK(mbedtls_mpi_read_binary(&modulus, out + 256, 128));
    CHECK(mbedtls_mpi_exp_mod(&power, &base, &exponent, &modulus, NULL));
    CHECK(mbedtls_mpi_write_binary(&power, out, 128));
    printf("%08x\n", checksum(0, out, 128));
    return 0;
}
