/* Inline assembly. */
#include "lower/legalise/legaliser.h"

run legalise_assembly(legaliser *self, const ir_node *call)
{
    (void)call;
    REFUSE(self, "inline assembly is not supported");
}
