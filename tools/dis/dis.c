/* hilo dis: a stand-in for objdump -d.  This file reads the command line, and takes each file or member of an archive
 * through the parts of the listing that are asked for. */
#include <errno.h>
#include <getopt.h>
#include <libiberty/demangle.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../tool.h"
#include "image.h"
#include "source.h"
#include "tables.h"

static const char help[] =
    "Usage: hilo dis [OPTION]... FILE...\n"
    "Disassembles MIPS objects, archives and executables, or raw code. FILE may be - for standard input.\n"
    "\n"
    "  -d, --disassemble             list the sections that hold code (the default)\n"
    "      --disassemble=SYMBOL      list only this function or label\n"
    "  -D, --disassemble-all         list every section, and decode data too\n"
    "  -j, --section=NAME            list only this section; may be repeated\n"
    "      --start-address=ADDRESS   begin here\n"
    "      --stop-address=ADDRESS    end before this\n"
    "  -r, --reloc                   show relocations\n"
    "  -l, --line-numbers            show functions, files and line numbers\n"
    "      --inlines                 with -l, also the calls that code was inlined at\n"
    "  -S, --source                  show the lines of the source\n"
    "      --source-comment[=TEXT]   the same, each after TEXT (by default '# ')\n"
    "  -C, --demangle                show C++ names as the source has them\n"
    "  -w, --wide                    put relocations and section flags on the line that they belong to\n"
    "      --prefix-addresses        start each line with its address and symbol\n"
    "  -h, --section-headers         show the sections; like -t and -s, this needs -d to list code too\n"
    "  -t, --syms                    show the symbol table\n"
    "  -s, --full-contents           show the contents of the sections\n"
    "  -z, --disassemble-zeroes      show runs of zeros\n"
    "      --no-show-raw-insn        leave out the encodings\n"
    "      --visualize-jumps[=off]   draw arrows from branches to their targets\n"
    "      --disassembler-color=WHEN on, off or terminal (the default, unless NO_COLOR is set)\n"
    "  -M, --disassembler-options=LIST\n"
    "                                no-aliases; gpr-names=ABI, fpr-names=ABI (numeric, 32, n32, 64);\n"
    "                                cp0-names=CPU, cp1-names=CPU, hwr-names=CPU; reg-names=ABI or CPU;\n"
    "                                msa, virt, xpa, ginv, loongson-mmi, -cam, -ext, -ext2\n"
    "  -b, --target=binary           read raw code, such as a ROM image; needs -m\n"
    "  -m, --architecture=CPU        a name of -march (r4300, mips32r2), or of objdump (mips:4300, mips:16)\n"
    "  -EB, -EL, --endian=big|little the byte order of raw code (big by default)\n"
    "      --adjust-vma=ADDRESS      add this to every address: the base of raw code\n"
    "  -H, --help, -V, --version\n";

enum { CONTINUE = -1, CPU_NAME_SIZE = 64 };

typedef struct settings {
    hilo_listing_options listing;
    elf_wishes wishes;
    const char **machine_options;
    size_t machine_option_count;
    char cpu[CPU_NAME_SIZE]; /* or empty */
    hilo_code_kind code;
    bool raw, little_endian;
    source_wishes source;
    bool shows_code, shows_headers, shows_symbols, shows_contents;
    bool insists_on_bytes; /* even under --prefix-addresses */
} settings;

/* Takes a name of -march, or one of objdump's: mips:4300, mips:isa32r2, mips:loongson_2f, mips:16. */
static void choose_cpu(settings *settings, const char *name)
{
    static const struct {
        const char *name, *cpu;
        hilo_code_kind code;
    } special[] = {{"mips", "mips1", HILO_CODE_STANDARD},
                   {"16", "mips64r2", HILO_CODE_MIPS16},
                   {"mips16", "mips64r2", HILO_CODE_MIPS16},
                   {"micromips", "mips64r5", HILO_CODE_MICROMIPS},
                   {"loongson_2e", "loongson2e", HILO_CODE_STANDARD},
                   {"loongson_2f", "loongson2f", HILO_CODE_STANDARD}};
    name += strncmp(name, "mips:", 5) == 0 ? 5 : 0;
    settings->code = HILO_CODE_STANDARD;
    for (size_t i = 0; i < sizeof special / sizeof *special; i++) {
        if (strcmp(name, special[i].name) == 0) {
            name = special[i].cpu;
            settings->code = special[i].code;
            break;
        }
    }
    bool is_isa = strncmp(name, "isa", 3) == 0;
    snprintf(settings->cpu, sizeof settings->cpu, "%s%s", is_isa ? "mips" : "", is_isa ? name + 3 : name);
}

static int parse_address(const char *text, uint64_t *address)
{
    char *end;
    errno = 0;
    *address = strtoull(text, &end, 0);
    return errno || end == text || *end ? tool_error("'%s' is not an address", text) : CONTINUE;
}

static bool is_one_of(const char *text, const char *first, const char *second)
{
    return strcmp(text, first) == 0 || strcmp(text, second) == 0;
}

static bool terminal_wants_colour(void)
{
    const char *refusal = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return isatty(STDOUT_FILENO) && !(refusal && *refusal) && !(terminal && strcmp(terminal, "dumb") == 0);
}

static int choose_colour(settings *settings, const char *when)
{
    if (is_one_of(when, "on", "color") || is_one_of(when, "extended", "extended-color"))
        settings->listing.colour = true;
    else if (is_one_of(when, "off", "terminal"))
        settings->listing.colour = strcmp(when, "off") != 0 && terminal_wants_colour();
    else
        return tool_error("--disassembler-color takes on, off or terminal, not '%s'", when);
    return CONTINUE;
}

static int choose_arrows(settings *settings, const char *how)
{
    settings->listing.arrows = !how || is_one_of(how, "color", "extended-color");
    return settings->listing.arrows || strcmp(how, "off") == 0
               ? CONTINUE
               : tool_error("--visualize-jumps takes off or nothing, not '%s'", how);
}

static int choose_byte_order(settings *settings, const char *order)
{
    settings->little_endian = is_one_of(order, "L", "little");
    return settings->little_endian || is_one_of(order, "B", "big")
               ? CONTINUE
               : tool_error("the byte order is big or little, not '%s'", order);
}

static int choose_format(settings *settings, const char *format)
{
    settings->raw = strcmp(format, "binary") == 0;
    return settings->raw || strncmp(format, "elf", 3) == 0
               ? CONTINUE
               : tool_error("cannot read the format '%s', only ELF and binary", format);
}

enum { START = 256, STOP, ADJUST, SHOW_RAW, HIDE_RAW, ARROWS, COLOUR, INLINES, COMMENT, PREFIX, NO_DEMANGLE };
static const char letters[] = ":dDzrlSCwhtsj:M:m:b:E:HV";

static char *demangle(const char *name)
{
    return cplus_demangle_v3(name, DMGL_PARAMS | DMGL_ANSI);
}

/* Obeys the options that add something to the listing. */
static void choose_part(settings *settings, int option, const char *value)
{
    switch (option) {
    case 'l': settings->source.numbers = true; break;
    case INLINES: settings->source.inlines = true; break;
    case COMMENT: settings->source.comment = value ? value : "# "; /* fall through */
    case 'S': settings->source.text = settings->shows_code = true; break;
    case 'C': settings->wishes.demangle = demangle; break;
    case NO_DEMANGLE: settings->wishes.demangle = NULL; break;
    case 'w': settings->listing.wide = true; break;
    case PREFIX: settings->listing.prefixed = true; break;
    case 'h': settings->shows_headers = true; break;
    case 't': settings->shows_symbols = true; break;
    case 's': settings->shows_contents = true; break;
    default: break;
    }
}

/* Returns CONTINUE or an exit status. */
static int apply_option(settings *settings, int option, const char *value)
{
    hilo_listing_options *listing = &settings->listing;
    elf_wishes *wishes = &settings->wishes;
    settings->shows_code |= option == 'd' || option == 'D';
    switch (option) {
    case 'd': listing->symbol = value ? value : listing->symbol; break;
    case 'D': listing->objects = wishes->all_sections = true; break;
    case 'j': wishes->section_names[wishes->section_name_count++] = value; break;
    case 'r': wishes->relocations = true; break;
    case 'z': listing->zeros = true; break;
    case 'M': settings->machine_options[settings->machine_option_count++] = value; break;
    case 'm': choose_cpu(settings, value); break;
    case 'b': return choose_format(settings, value);
    case 'E': return choose_byte_order(settings, value);
    case START: return parse_address(value, &listing->start);
    case STOP: listing->has_stop = true; return parse_address(value, &listing->stop);
    case ADJUST: return parse_address(value, &wishes->displacement);
    case SHOW_RAW:
    case HIDE_RAW:
        listing->no_bytes = option == HIDE_RAW;
        settings->insists_on_bytes = option == SHOW_RAW;
        break;
    case ARROWS: return choose_arrows(settings, value);
    case COLOUR: return choose_colour(settings, value);
    case 'H': fputs(help, stdout); return EXIT_SUCCESS;
    case 'V': return tool_version();
    default: choose_part(settings, option, value); break;
    }
    return CONTINUE;
}

/* An unknown letter may stand in a cluster, which getopt has then not stepped past. */
static int refuse_option(int problem, const char *last_word)
{
    if (problem == ':')
        return tool_error("%s needs a value", last_word);
    const char letter[] = {'-', (char)optopt, '\0'};
    bool is_letter = optopt && optopt < START && !strchr(letters, optopt);
    return tool_error("unknown option %s; try 'hilo dis --help'", is_letter ? letter : last_word);
}

static int parse_options(settings *settings, const invocation *invocation)
{
    static const struct option options[] = {
        {"disassemble", optional_argument, NULL, 'd'},
        {"disassemble-all", no_argument, NULL, 'D'},
        {"disassemble-zeroes", no_argument, NULL, 'z'},
        {"disassembler-options", required_argument, NULL, 'M'},
        {"disassembler-color", required_argument, NULL, COLOUR},
        {"section", required_argument, NULL, 'j'},
        {"reloc", no_argument, NULL, 'r'},
        {"architecture", required_argument, NULL, 'm'},
        {"target", required_argument, NULL, 'b'},
        {"endian", required_argument, NULL, 'E'},
        {"start-address", required_argument, NULL, START},
        {"stop-address", required_argument, NULL, STOP},
        {"adjust-vma", required_argument, NULL, ADJUST},
        {"show-raw-insn", no_argument, NULL, SHOW_RAW},
        {"no-show-raw-insn", no_argument, NULL, HIDE_RAW},
        {"visualize-jumps", optional_argument, NULL, ARROWS},
        {"line-numbers", no_argument, NULL, 'l'},
        {"inlines", no_argument, NULL, INLINES},
        {"source", no_argument, NULL, 'S'},
        {"source-comment", optional_argument, NULL, COMMENT},
        {"demangle", optional_argument, NULL, 'C'},
        {"no-demangle", no_argument, NULL, NO_DEMANGLE},
        {"wide", no_argument, NULL, 'w'},
        {"prefix-addresses", no_argument, NULL, PREFIX},
        {"section-headers", no_argument, NULL, 'h'},
        {"headers", no_argument, NULL, 'h'},
        {"syms", no_argument, NULL, 't'},
        {"full-contents", no_argument, NULL, 's'},
        {"help", no_argument, NULL, 'H'},
        {"version", no_argument, NULL, 'V'},
        {0},
    };
    for (int option; (option = getopt_long(invocation->argc, invocation->argv, letters, options, NULL)) != -1;) {
        int status = option == '?' || option == ':' ? refuse_option(option, invocation->argv[optind - 1])
                                                    : apply_option(settings, option, optarg);
        if (status != CONTINUE)
            return status;
    }
    if (optind == invocation->argc)
        return tool_error("no input file; try 'hilo dis --help'");
    if (settings->raw && !settings->cpu[0])
        return tool_error("raw code needs a processor, such as -m r4300 or -m mips32r2");
    if (settings->listing.has_stop && settings->listing.stop <= settings->listing.start)
        return tool_error("the stop address must lie after the start address");
    if (settings->raw && (settings->shows_headers || settings->shows_symbols))
        return tool_error("raw code has no section headers or symbols to show");
    settings->shows_code |= !settings->shows_headers && !settings->shows_symbols && !settings->shows_contents;
    if (settings->wishes.relocations && !settings->shows_code)
        return tool_error("relocations are shown with the code, so -r needs -d here");
    settings->listing.no_bytes |= settings->listing.prefixed && !settings->insists_on_bytes;
    return CONTINUE;
}

static bool write_text(void *file, hilo_bytes text)
{
    return fwrite(text.data, 1, text.size, file) == text.size;
}

static bool list_code(const settings *settings, hilo_disassembler *disassembler, hilo_image image, reader *reader)
{
    hilo_listing_options listing = settings->listing;
    annotator annotator = {.wishes = &settings->source, .reader = reader};
    if (reader && (settings->source.numbers || settings->source.text)) {
        annotator_start(&annotator);
        listing.hook = annotate;
        listing.hook_user = &annotator;
    }
    image.code = settings->code;
    bool done = hilo_list_image(disassembler, &image, &listing, write_text, stdout);
    annotator_finish(&annotator);
    return done;
}

static void print_tables(const settings *settings, const hilo_image *image, reader *reader)
{
    if (settings->shows_headers)
        print_section_headers(reader, settings->listing.wide);
    if (settings->shows_symbols)
        print_symbols(reader);
    if (settings->shows_contents && reader)
        print_all_contents(reader, &settings->listing);
    else if (settings->shows_contents)
        print_contents(image->sections, &settings->listing);
}

/* Lists an image.  Raw code has no `file`. */
static bool list(const settings *settings, const char *name, hilo_image image, elf_image *file)
{
    hilo_context *context = hilo_context_create(NULL);
    hilo_disassembler *disassembler =
        file ? hilo_disassembler_for_elf(context, &file->header, settings->cpu[0] ? settings->cpu : NULL)
             : hilo_disassembler_create(context, settings->cpu, !settings->little_endian);
    for (size_t i = 0; i < settings->machine_option_count; i++)
        hilo_disassembler_configure(disassembler, settings->machine_options[i]);
    bool done = !hilo_error(context);
    if (done) {
        reader *reader = file ? &file->reader : NULL;
        putchar('\n');
        print_name(name);
        printf(":     file format %s\n\n", file ? file->format : "binary");
        print_tables(settings, &image, reader);
        done = !settings->shows_code || list_code(settings, disassembler, image, reader);
    }
    if (!done)
        tool_library_error(context);
    hilo_context_destroy(context);
    return done;
}

static bool list_raw(const settings *settings, const char *path, hilo_bytes contents)
{
    hilo_image_section section = {.name = ".data", .address = settings->wishes.displacement, .contents = contents};
    return list(settings, path, (hilo_image){.sections = &section, .section_count = 1}, NULL);
}

static bool list_elf(const settings *settings, const char *name, Elf *elf)
{
    elf_image file;
    bool done = !elf_image_read(&file, elf, &settings->wishes) && list(settings, name, file.image, &file);
    if (file.reader.problem)
        done = !tool_error("%s: %s", name, file.reader.problem);
    elf_image_free(&file);
    return done;
}

static bool list_archive(const settings *settings, const char *path, Elf *archive, size_t size)
{
    enum { MAGIC_SIZE = 8 };
    printf("In archive %s:\n", path);
    bool done = true;
    uint64_t reached = MAGIC_SIZE;
    for (Elf_Cmd command = ELF_C_READ_MMAP; command != ELF_C_NULL;) {
        Elf *member = elf_begin(-1, command, archive);
        const Elf_Arhdr *header = member ? elf_getarhdr(member) : NULL;
        if (header) {
            reached = (uint64_t)elf_getbase(member) + (uint64_t)header->ar_size;
            /* The index and the table of long names begin with a slash. */
            done &= header->ar_name[0] == '/' || list_elf(settings, header->ar_name, member);
        }
        command = header ? elf_next(member) : ELF_C_NULL;
        elf_end(member);
    }
    if (reached != size && reached + 1 != size)
        return !tool_error("%s: the archive is cut short or malformed", path);
    return done;
}

static bool list_file(const settings *settings, const char *path)
{
    hilo_bytes contents;
    if (!tool_read(path, &contents))
        return false;
    if (settings->raw)
        return list_raw(settings, path, contents);
    Elf *elf = elf_memory((char *)contents.data, contents.size);
    bool done =
        elf_kind(elf) == ELF_K_AR ? list_archive(settings, path, elf, contents.size) : list_elf(settings, path, elf);
    elf_end(elf);
    return done;
}

static int run(settings *settings, const invocation *invocation)
{
    int status = parse_options(settings, invocation);
    if (status != CONTINUE)
        return status;
    elf_version(EV_CURRENT);
    bool done = true;
    for (int i = optind; i < invocation->argc; i++)
        done &= list_file(settings, invocation->argv[i]);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}

int run_dis(const invocation *invocation)
{
    /* Each argument adds at most one item to either list. */
    const char **lists = calloc(2 * (size_t)invocation->argc, sizeof *lists);
    if (!lists)
        return tool_error("out of memory");
    settings settings = {.listing.colour = terminal_wants_colour(),
                         .wishes.section_names = lists,
                         .machine_options = lists + invocation->argc};
    int status = run(&settings, invocation);
    free((void *)lists);
    return status;
}
