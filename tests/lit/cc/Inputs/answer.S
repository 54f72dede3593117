#ifndef _LANGUAGE_ASSEMBLY
#error "not preprocessed as assembly"
#endif
#define ANSWER 42

	.globl	answer
	.ent	answer
answer:	li	$2, ANSWER
	jr	$31
	.end	answer
