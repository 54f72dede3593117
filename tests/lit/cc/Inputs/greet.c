#include <stdio.h>

#include "greeting.h"

int answer(void);

int main(void)
{
    printf("%s %d\n", GREETING, answer());
    return 0;
}
