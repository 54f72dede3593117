/* Reads the archives of `ar`, thin ones too, and writes a copy of one with other contents in its members. */
#ifndef HILO_TOOLS_CC_LTO_ARCHIVE_H
#define HILO_TOOLS_CC_LTO_ARCHIVE_H

#include <hilo/context.h>

/* The contents of a member follow a header of this many bytes. */
enum { ARCHIVE_HEADER_SIZE = 60 };

typedef struct archive {
    const char *path;
    hilo_bytes bytes;
    hilo_bytes long_names;
    bool is_thin; /* its members are files of their own */
} archive;

typedef struct archive_member {
    size_t offset, next_offset; /* of its header and of the following one */
    bool is_table;              /* it is the index of symbols or the table of long names */
    hilo_bytes contents;
} archive_member;

/* Returns false if the file is not an archive. */
bool archive_open(archive *self, const char *path, hilo_bytes bytes);

/* Steps to the next member, or from a zeroed one to the first.  Returns false at the end, and at a damaged header. */
bool archive_next(const archive *self, archive_member *member);

/* The name of the member whose header is at this offset. */
const char *archive_name_at(const archive *self, size_t offset);

/* Returns the new contents of a member, which must define the same symbols as the old. */
typedef hilo_bytes archive_converter(const archive *self, const archive_member *member, void *data);

/* Writes an ordinary archive with the converted members to `path`. */
void archive_convert(const archive *self, const char *path, archive_converter *convert, void *data);

#endif
