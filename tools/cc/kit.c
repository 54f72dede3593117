/* Takes the defaults of a toolchain for bare metal from its own GCC.
 *
 * The kits for consoles and microcontrollers each configure GCC their own way, for example with --with-float=soft, and
 * their makefiles leave out whatever is then the default.  The triple cannot show that, but the macros that GCC
 * predefines do. */
#include <string.h>

#include "cc.h"

/* The text that follows "#define NAME " up to the end of its line, or NULL. */
static const char *macro_value(const char *macros, const char *name)
{
    const char *head = cc_format("#define %s ", name);
    const char *found = strstr(macros, head);
    return found ? cc_format("%.*s", (int)strcspn(found + strlen(head), "\r\n"), found + strlen(head)) : NULL;
}

static bool macro_is(const char *macros, const char *name, const char *value)
{
    const char *found = macro_value(macros, name);
    return found && strcmp(found, value) == 0;
}

/* As -mabi spells it.  EABI is the only one without _MIPS_SIM. */
static const char *abi_in(const char *macros)
{
    static const struct {
        const char *value, *abi;
    } abis[] = {{"_ABIO32", "32"}, {"_ABIO64", "o64"}, {"_ABIN32", "n32"}, {"_ABI64", "64"}};
    for (size_t i = 0; i < sizeof abis / sizeof *abis; i++) {
        if (macro_is(macros, "_MIPS_SIM", abis[i].value))
            return abis[i].abi;
    }
    return "eabi";
}

/* GCC derives these from the processor unless it was configured with them, so they hold only for its own processor. */
static void adopt_float_modes(command *command, const char *macros)
{
    const machine_flags *flags = &command->machine_flags;
    if (flags->cpu || flags->level || flags->abi)
        return;
    if (macro_value(macros, "__mips_nan2008"))
        command_default(command, "-mnan=2008");
    if (macro_is(macros, "_MIPS_SIM", "_ABIO32") && !macro_is(macros, "__mips_fpr", "32") &&
        command_switch(command, "-msingle-float") != YES)
        command_default(command, macro_is(macros, "__mips_fpr", "64") ? "-mfp64" : "-mfpxx");
}

void kit_adopt_defaults(command *command)
{
    const char *macros = toolchain_kit_macros(command);
    const char *quoted_cpu = macros ? macro_value(macros, "_MIPS_ARCH") : NULL;
    if (!quoted_cpu)
        return;
    hilo_triple *defaults = &command->machine.defaults;
    defaults->cpu = cc_format("%.*s", (int)strcspn(quoted_cpu + 1, "\""), quoted_cpu + 1);
    defaults->abi = abi_in(macros);
    defaults->is_big_endian = macro_value(macros, "__MIPSEB__");
    defaults->is_soft_float = macro_value(macros, "__mips_soft_float");
    defaults->is_single_float = macro_value(macros, "__mips_single_float") && !defaults->is_soft_float;
    defaults->has_short_long_double =
        cc_matches(defaults->abi, "n32 64") && macro_is(macros, "__SIZEOF_LONG_DOUBLE__", "8");
    adopt_float_modes(command, macros);
}
