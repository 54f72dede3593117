/* A custom mutator for libFuzzer.  Its mutations leave most inputs well formed, so that they get past the readers and
 * into the compiler.
 *
 * Two files guide it, which --flags=FILE and --words=FILE name.  Each line of them is a group of alternatives,
 * separated by `|`.  The mutator makes a line of flags by taking one alternative from every group.  In a text it
 * replaces a word with another from the same group, and a number with one from the first group. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "trial.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

enum { MOST_GROUPS = 256, MOST_CHOICES = 8192, LONGEST_PIECE = 1024, MOST_DRAWS = 16 };

typedef struct groups {
    const char *choices[MOST_CHOICES];
    size_t starts[MOST_GROUPS + 1];
    size_t count;
} groups;

typedef struct text {
    char *data;
    size_t size, most;
} text;

typedef struct piece {
    const char *data;
    size_t size;
} piece;

static groups flag_groups, word_groups;
static unsigned random_state;

static size_t draw(size_t limit)
{
    return limit ? (size_t)rand_r(&random_state) % limit : 0;
}

static void read_groups(groups *groups, const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    size_t count = 0;
    size_t capacity = 0;
    char *line = NULL;
    while (groups->count < MOST_GROUPS && getline(&line, &capacity, file) > 0) {
        line[strcspn(line, "\n")] = '\0';
        while (line && count < MOST_CHOICES)
            groups->choices[count++] = strsep(&line, "|");
        groups->starts[++groups->count] = count;
    }
    free(line);
    (void)fclose(file);
}

/* libFuzzer leaves alone the arguments that have two dashes. */
int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    for (int i = 1; i < *argc; i++) {
        const char *argument = (*argv)[i];
        if (strncmp(argument, "--flags=", strlen("--flags=")) == 0)
            read_groups(&flag_groups, strchr(argument, '=') + 1);
        if (strncmp(argument, "--words=", strlen("--words=")) == 0)
            read_groups(&word_groups, strchr(argument, '=') + 1);
    }
    return 0;
}

static piece choice_from(const groups *groups, size_t group)
{
    size_t start = groups->starts[group];
    const char *choice = groups->choices[start + draw(groups->starts[group + 1] - start)];
    return (piece){choice, strlen(choice)};
}

static bool is_same(piece a, piece b)
{
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

/* Replaces a piece of the text, if there is room.  The new piece may lie in the text too. */
static void replace(text *text, piece old, piece new)
{
    char copy[LONGEST_PIECE];
    if (new.size > sizeof copy || text->size - old.size + new.size > text->most)
        return;
    memcpy(copy, new.data, new.size);
    char *at = text->data + (old.data - text->data);
    memmove(at + new.size, at + old.size, (size_t)(text->data + text->size - (at + old.size)));
    memcpy(at, copy, new.size);
    text->size += new.size - old.size;
}

static bool is_in_word(char character)
{
    return isalnum((unsigned char)character) || (character && strchr("_.$%@!#-\\", character));
}

static bool is_in_line(char character)
{
    return character != '\n';
}

/* The longest run of such characters around an offset. */
static piece run_at(const text *text, size_t offset, bool (*belongs)(char))
{
    size_t start = offset;
    while (start && belongs(text->data[start - 1]))
        start--;
    while (offset < text->size && belongs(text->data[offset]))
        offset++;
    return (piece){text->data + start, offset - start};
}

static piece any_word(const text *text)
{
    return run_at(text, draw(text->size), is_in_word);
}

/* With its newline. */
static piece any_line(const text *text)
{
    piece line = run_at(text, draw(text->size), is_in_line);
    line.size += line.data + line.size < text->data + text->size;
    return line;
}

static bool is_number(piece word)
{
    return word.size && (isdigit((unsigned char)*word.data) || *word.data == '-');
}

/* Another word of its group, or else one of the text that starts alike. */
static piece alternative(const text *text, piece word)
{
    if (word_groups.count && is_number(word))
        return choice_from(&word_groups, 0);
    for (size_t i = 0, first = draw(word_groups.count); i < word_groups.count; i++) {
        size_t group = (first + i) % word_groups.count;
        for (size_t j = word_groups.starts[group]; word.size && j < word_groups.starts[group + 1]; j++) {
            const char *choice = word_groups.choices[j];
            if (*choice == *word.data && is_same(word, (piece){choice, strlen(choice)}))
                return choice_from(&word_groups, group);
        }
    }
    piece other = any_word(text);
    for (int i = 0; i < MOST_DRAWS && word.size && !(other.size && *other.data == *word.data); i++)
        other = any_word(text);
    return other;
}

/* A type has to change in all places at once. */
static void replace_everywhere(text *text, piece word)
{
    char copies[2][LONGEST_PIECE];
    piece new = alternative(text, word);
    if (word.size > LONGEST_PIECE || new.size > LONGEST_PIECE)
        return;
    word.data = memcpy(copies[0], word.data, word.size);
    new.data = memcpy(copies[1], new.data, new.size);
    for (size_t end = text->size; end;) {
        piece found = run_at(text, end - 1, is_in_word);
        end = (size_t)(found.data - text->data);
        if (found.size && is_same(found, word))
            replace(text, found, new);
    }
}

static void mutate_bytes(text *file)
{
    if (file->most)
        file->size = LLVMFuzzerMutate((uint8_t *)file->data, file->size, file->most);
}

static void mutate_text(text *file)
{
    piece word = any_word(file);
    piece line = any_line(file);
    switch (draw(12)) {
    case 0: mutate_bytes(file); break;
    case 1: replace(file, line, (piece){"", 0}); break;
    case 2: replace(file, (piece){line.data, 0}, any_line(file)); break;
    case 3:
        if (word_groups.count)
            replace(file, word, choice_from(&word_groups, draw(word_groups.count)));
        break;
    case 4:
    case 5:
    case 6: replace_everywhere(file, word); break;
    default: replace(file, word, alternative(file, word)); break;
    }
}

/* The fields of bitcode lie at any bit, and nothing survives a shift. */
static void mutate_binary(text *file)
{
    if (!file->size || draw(3) == 0) {
        mutate_bytes(file);
        return;
    }
    size_t bit = draw(8 * file->size);
    for (size_t bits = 1 + 2 * draw(draw(2) ? 1 : 16); bits && bit < 8 * file->size; bits >>= 1, bit++)
        file->data[bit / 8] ^= (char)((bits & 1) << bit % 8);
}

static void choose_flags(text *input)
{
    replace(input, run_at(input, 0, is_in_line), (piece){"", 0});
    for (size_t group = flag_groups.count; group--;) {
        piece flag = choice_from(&flag_groups, group);
        replace(input, (piece){input->data, 0}, (piece){" ", flag.size != 0});
        replace(input, (piece){input->data, 0}, flag);
    }
}

/* What follows the line of flags. */
static text file_of(text input)
{
    size_t start = run_at(&input, 0, is_in_line).size;
    start += start < input.size;
    return (text){input.data + start, input.size - start, input.most - start};
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    random_state = seed;
    text input = {(char *)data, size, most};
    if (size > most)
        return most;
    if (flag_groups.count && draw(6) == 0) {
        choose_flags(&input);
        return input.size;
    }
    text file = file_of(input);
    if (fuzzes_text)
        mutate_text(&file);
    else
        mutate_binary(&file);
    return (size_t)(file.data - input.data) + file.size;
}

/* Puts a line of the second input into the first. */
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second, size_t second_size,
                                 uint8_t *out, size_t most, unsigned seed)
{
    random_state = seed;
    if (!fuzzes_text || first_size > most)
        return 0;
    text input = {memcpy(out, first, first_size), first_size, most};
    text file = file_of(input);
    text donor = file_of((text){(char *)second, second_size, second_size});
    replace(&file, (piece){any_line(&file).data, 0}, any_line(&donor));
    return (size_t)(file.data - input.data) + file.size;
}
