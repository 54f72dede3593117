/* The fuzzer of the disassembler and of the command's ELF reader.  An input that is not an ELF file is listed as raw
 * code. */
#include <stdlib.h>
#include <string.h>

#include "../tools/dis/image.h"
#include "trial.h"

const bool fuzzes_text = false;

typedef struct settings {
    hilo_listing_options listing;
    elf_wishes wishes;
    const char *cpu, *options;
    hilo_code_kind code;
    bool little_endian;
} settings;

static const char *value_of(const char *flag, const char *name, const char *otherwise)
{
    return strncmp(flag, name, strlen(name)) == 0 ? flag + strlen(name) : otherwise;
}

static void apply_flag(settings *self, const char *flag)
{
    self->listing.objects = self->wishes.all_sections |= strcmp(flag, "-D") == 0;
    self->wishes.relocations |= strcmp(flag, "-r") == 0;
    self->listing.zeros |= strcmp(flag, "-z") == 0;
    self->listing.no_bytes |= strcmp(flag, "--no-show-raw-insn") == 0;
    self->listing.arrows |= strcmp(flag, "--visualize-jumps") == 0;
    self->listing.colour |= strcmp(flag, "--disassembler-color=on") == 0;
    self->little_endian |= strcmp(flag, "-EL") == 0;
    self->listing.symbol = value_of(flag, "--disassemble=", self->listing.symbol);
    self->listing.start |= strtoull(value_of(flag, "--start-address=", "0"), NULL, 0);
    self->listing.stop |= strtoull(value_of(flag, "--stop-address=", "0"), NULL, 0);
    self->listing.has_stop = self->listing.stop != 0;
    self->wishes.displacement |= strtoull(value_of(flag, "--adjust-vma=", "0"), NULL, 0);
    self->options = value_of(flag, "-M", self->options);
    self->cpu = value_of(flag, "-m", self->cpu);
    if (strcmp(flag, "-mmips16") == 0 || strcmp(flag, "-mmicromips") == 0) {
        self->code = strcmp(flag, "-mmips16") == 0 ? HILO_CODE_MIPS16 : HILO_CODE_MICROMIPS;
        self->cpu = "mips64r2";
    }
}

static bool take_text(void *user, hilo_bytes text)
{
    trial_require(user, text.size && ((const char *)text.data)[text.size - 1] == '\n', "a piece must end a line");
    trial_read(text);
    return true;
}

static void list(trial *trial, const settings *settings, hilo_disassembler *disassembler, hilo_image image)
{
    image.code = settings->code;
    hilo_disassembler_configure(disassembler, settings->options);
    bool listed = hilo_list_image(disassembler, &image, &settings->listing, take_text, trial);
    trial_require(trial, listed == !hilo_error(trial->context), "there must be either a listing or an error");
}

static void list_raw(trial *trial, const settings *settings)
{
    hilo_disassembler *disassembler =
        hilo_disassembler_create(trial->context, settings->cpu ? settings->cpu : "mips64r2", !settings->little_endian);
    hilo_image_section section = {.name = ".data", .address = settings->wishes.displacement, .contents = trial->file};
    list(trial, settings, disassembler, (hilo_image){.sections = &section, .section_count = 1});
    hilo_instruction first;
    hilo_disassemble(disassembler, settings->code, trial->file, section.address, &first);
    trial_require(trial, first.size <= trial->file.size, "an instruction must lie within the code");
    trial_read((hilo_bytes){first.text, strlen(first.text)});
}

void fuzz(trial *trial)
{
    settings settings = {0};
    for (const char *flag; (flag = trial_next_flag(trial));)
        apply_flag(&settings, flag);
    /* libelf may write to the file, and wants it aligned. */
    char *copy = memcpy(malloc(trial->file.size), trial->file.data, trial->file.size);
    elf_version(EV_CURRENT);
    Elf *elf = elf_memory(copy, trial->file.size);
    elf_image read;
    if (!elf_image_read(&read, elf, &settings.wishes))
        list(trial, &settings, hilo_disassembler_for_elf(trial->context, &read.header, settings.cpu), read.image);
    else if (elf_kind(elf) != ELF_K_ELF)
        list_raw(trial, &settings);
    elf_image_free(&read);
    elf_end(elf);
    free(copy);
}
