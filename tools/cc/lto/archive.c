/* The format of `ar` as GNU and LLVM write it for ELF.  Each member has a header of text and starts at an even offset.
 * A member named "/" or "/SYM64/" is the index of symbols, and "//" holds the names that do not fit in a header. */
#include "archive.h"

#include <ar.h>
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../tool.h"
#include "../words.h"

typedef struct ar_hdr member_header;

static const member_header *header_at(const archive *self, size_t offset)
{
    return (const member_header *)((const char *)self->bytes.data + offset);
}

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static uint64_t decimal(const char *field, size_t width)
{
    uint64_t number = 0;
    for (size_t i = 0; i < width && is_digit(field[i]); i++)
        number = 10 * number + (uint64_t)(field[i] - '0');
    return number;
}

const char *archive_name_at(const archive *self, size_t offset)
{
    const member_header *header = header_at(self, offset);
    const char *text = header->ar_name;
    size_t room = sizeof header->ar_name;
    uint64_t start = decimal(text + 1, room - 1);
    if (text[0] == '/' && start < self->long_names.size) {
        text = (const char *)self->long_names.data + start;
        room = self->long_names.size - (size_t)start;
    }
    const char *line_end = memchr(text, '\n', room);
    size_t length = line_end ? (size_t)(line_end - text) : room;
    while (length && (text[length - 1] == ' ' || text[length - 1] == '/'))
        length--;
    return cc_format("%.*s", (int)length, text);
}

/* A relative name starts from the folder of the archive. */
static hilo_bytes thin_contents(const archive *self, size_t offset)
{
    const char *name = archive_name_at(self, offset);
    int folder_length = *name == '/' ? 0 : (int)(path_name(self->path) - self->path);
    return tool_map(cc_format("%.*s%s", folder_length, self->path, name));
}

bool archive_next(const archive *self, archive_member *member)
{
    size_t offset = member->offset = member->next_offset ? member->next_offset : SARMAG;
    size_t start = offset + ARCHIVE_HEADER_SIZE;
    if (start > self->bytes.size || memcmp(header_at(self, offset)->ar_fmag, ARFMAG, strlen(ARFMAG)) != 0)
        return false;
    const member_header *header = header_at(self, offset);
    member->is_table = header->ar_name[0] == '/' && !is_digit(header->ar_name[1]);
    bool is_outside = self->is_thin && !member->is_table;
    uint64_t size = is_outside ? 0 : decimal(header->ar_size, sizeof header->ar_size);
    size = size < self->bytes.size - start ? size : self->bytes.size - start;
    member->contents = is_outside ? thin_contents(self, offset) : (hilo_bytes){header + 1, (size_t)size};
    member->next_offset = start + (size_t)(size + size % 2);
    return true;
}

bool archive_open(archive *self, const char *path, hilo_bytes bytes)
{
    if (bytes.size < SARMAG)
        return false;
    *self = (archive){.path = path, .bytes = bytes, .is_thin = memcmp(bytes.data, "!<thin>\n", SARMAG) == 0};
    if (!self->is_thin && memcmp(bytes.data, ARMAG, SARMAG) != 0)
        return false;
    for (archive_member member = {0}; archive_next(self, &member) && member.is_table;) {
        if (header_at(self, member.offset)->ar_name[1] == '/')
            self->long_names = member.contents;
    }
    return true;
}

/* A member of the copy. */
typedef struct moved_member {
    archive_member old;
    hilo_bytes contents;
    uint64_t offset;
} moved_member;

static int compare_offsets(const void *offset, const void *member)
{
    uint64_t wanted = *(const uint64_t *)offset;
    uint64_t own = ((const moved_member *)member)->old.offset;
    return (wanted > own) - (wanted < own);
}

static uint64_t load_big_endian(const uint8_t *bytes, unsigned width)
{
    uint64_t number = 0;
    for (unsigned i = 0; i < width; i++)
        number = number << 8 | bytes[i];
    return number;
}

/* The index has a count, then for each symbol the offset of its member, then the names. */
static void move_index(const archive *self, moved_member *members, size_t count)
{
    const char *name = header_at(self, members->old.offset)->ar_name;
    unsigned width = name[1] == 'S' ? 8 : 4;
    size_t size = members->contents.size;
    if (!members->old.is_table || name[1] == '/' || size < width)
        return;
    uint8_t *index = memcpy(cc_allocate(size, 1), members->contents.data, size);
    members->contents.data = index;
    for (uint64_t i = 1; i <= load_big_endian(index, width) && i < size / width; i++) {
        uint8_t *entry = index + i * width;
        uint64_t offset = load_big_endian(entry, width);
        const moved_member *member = bsearch(&offset, members, count, sizeof *members, compare_offsets);
        if (!member || (width == 4 && member->offset > UINT32_MAX))
            cc_fail("%s: the archive is damaged, or too large", self->path);
        for (unsigned byte = 0; byte < width; byte++)
            entry[byte] = (uint8_t)(member->offset >> 8 * (width - 1 - byte));
    }
}

static void write_members(const archive *self, const char *path, const moved_member *members, size_t count)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        cc_fail("cannot write %s: %s", path, strerror(errno));
    fputs(ARMAG, file);
    for (const moved_member *member = members; member < members + count; member++) {
        fwrite(header_at(self, member->old.offset), 1, offsetof(member_header, ar_size), file);
        fprintf(file, "%-10zu%s", member->contents.size, ARFMAG);
        if (member->contents.size)
            fwrite(member->contents.data, 1, member->contents.size, file);
        fputs(member->contents.size % 2 ? "\n" : "", file);
    }
    if (ferror(file) | fclose(file))
        cc_fail("cannot write %s: %s", path, strerror(errno));
}

void archive_convert(const archive *self, const char *path, archive_converter *convert, void *data)
{
    moved_member *members = cc_allocate(self->bytes.size / ARCHIVE_HEADER_SIZE + 1, sizeof *members);
    size_t count = 0;
    uint64_t offset = SARMAG;
    archive_member member = {0};
    while (archive_next(self, &member)) {
        hilo_bytes contents = member.is_table ? member.contents : convert(self, &member, data);
        members[count++] = (moved_member){member, contents, offset};
        offset += ARCHIVE_HEADER_SIZE + contents.size + contents.size % 2;
    }
    if (member.offset < self->bytes.size || !count)
        cc_fail("%s: the archive is damaged at offset %zu", self->path, member.offset);
    move_index(self, members, count);
    write_members(self, path, members, count);
    free(members);
}
