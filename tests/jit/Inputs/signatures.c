/* Calls random signatures from GCC's code to built code and back.  signatures.py writes the table. */
#include "check.h"

enum { MOST_MEMBERS = 16 };

/* A description is a scalar's letter, "v" and a lane, "[" and a count and an element, or members between "{" or "<"
 * and ".".  A signature's is a structure of the result and the parameters, and so is the record of one call. */
typedef struct signature {
    const char *description;
    size_t size;
    void (*call)(hilo_entry *callee, void *record); /* passes the record's arguments, and stores the result */
    hilo_entry *callee;                             /* stores its arguments in `received`, and returns its result */
    bool (*equal)(const void *, const void *);
} signature;

static _Alignas(16) unsigned char sent[4096], received[4096];

#include "table.h"

static hilo_type parse(hilo_module *module, const char **text, hilo_type *members, size_t *count)
{
    static const char scalars[] = "bBhHiIlLfdp";
    char first = *(*text)++;
    hilo_type inner[MOST_MEMBERS];
    size_t inner_count = 0;
    if (strchr(scalars, first))
        return HILO_I8 + (hilo_type)(strchr(scalars, first) - scalars);
    if (first == 'v')
        return hilo_vector_type(module, parse(module, text, inner, &inner_count));
    if (first == '[') {
        size_t length = (size_t)(*(*text)++ - '0');
        return hilo_array_type(module, parse(module, text, inner, &inner_count), length);
    }
    for (*count = 0; **text != '.'; ++*count)
        members[*count] = parse(module, text, inner, &inner_count);
    ++*text;
    return (first == '{' ? hilo_struct_type : hilo_union_type)(module, members, *count);
}

typedef struct record {
    hilo_type type, members[MOST_MEMBERS];
    size_t count;
    bool is_aggregate[MOST_MEMBERS];
} record;

static hilo_value get(hilo_function *f, const record *record, hilo_value base, size_t index)
{
    hilo_value address = hilo_member(f, record->type, base, index);
    return record->is_aggregate[index] ? address : hilo_load(f, record->members[index], address, 0);
}

static void put(hilo_function *f, const record *record, hilo_value base, size_t index, hilo_value value)
{
    hilo_value address = hilo_member(f, record->type, base, index);
    if (record->is_aggregate[index])
        hilo_copy(f, record->members[index], address, value);
    else
        hilo_store(f, address, value, 0);
}

/* Builds the twins of a signature's `callee` and `call`. */
static void build(hilo_module *module, const record *record)
{
    hilo_type type = hilo_signature(module, record->members[0], record->members + 1, record->count - 1);
    hilo_function *f = hilo_function_create(module, "callee", type, 0);
    hilo_value base = hilo_integer(f, HILO_POINTER, (intptr_t)received);
    for (size_t i = 1; i < record->count; i++)
        put(f, record, base, i, hilo_parameter(f, i - 1));
    hilo_return(f, get(f, record, base, 0));

    f = hilo_function_create(module, "call", hilo_signature(module, HILO_VOID, TYPES(HILO_POINTER, HILO_POINTER)), 0);
    hilo_value arguments[MOST_MEMBERS];
    for (size_t i = 1; i < record->count; i++)
        arguments[i] = get(f, record, hilo_parameter(f, 1), i);
    put(f, record, hilo_parameter(f, 1), 0, hilo_call(f, type, hilo_parameter(f, 0), arguments + 1, record->count - 1));
    hilo_return_void(f);
}

static record describe(hilo_module *module, const char *text)
{
    record record = {0};
    const char *rest = text;
    record.type = parse(module, &rest, record.members, &record.count);
    for (size_t i = 0, unused = 0; i < record.count; i++) {
        rest = i ? rest : text + 1;
        record.is_aggregate[i] = *rest == '{' || *rest == '<';
        parse(module, &rest, (hilo_type[MOST_MEMBERS]){0}, &unused);
    }
    return record;
}

/* After a call, the two records agree: the arguments went one way and the result the other. */
static bool agree(const signature *signature, void (*call)(hilo_entry *, void *), hilo_entry *callee)
{
    for (size_t i = 0; i < signature->size; i++) {
        sent[i] = (unsigned char)rand();
        received[i] = (unsigned char)rand();
    }
    call(callee, sent);
    return signature->equal(sent, received);
}

int main(void)
{
    int failures = 0;
    for (size_t i = 0; i < COUNT_OF(signatures); i++) {
        const signature *signature = &signatures[i];
        fixture test = start_fixture(i % 4 ? "-O2" : "-O0", 0);
        hilo_module *module = hilo_module_create(test.context, test.options);
        record record = describe(module, signature->description);
        CHECK(hilo_size_of(module, record.type) == signature->size && signature->size <= sizeof sent);
        build(module, &record);
        hilo_code *code = compile(&test, module);
        if (!agree(signature, signature->call, hilo_code_function(code, "callee")))
            failures += printf("wrong when GCC calls %s\n", signature->description);
        if (!agree(signature, FUNCTION(code, "call", void, hilo_entry *, void *), signature->callee))
            failures += printf("wrong when hilo calls %s\n", signature->description);
        hilo_context_destroy(test.context);
    }
    return failures != 0;
}
