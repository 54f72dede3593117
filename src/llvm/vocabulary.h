/* Checks the words with which IR annotates code and data against the table in vocabulary.def. */
#ifndef HILO_LLVM_VOCABULARY_H
#define HILO_LLVM_VOCABULARY_H

#include "llvm/reader.h"

/* The kinds of word that are known by name alone.  A property is a string attribute. */
typedef enum llvm_word_kind { WORD_PROPERTY, WORD_MODULE_FLAG, WORD_METADATA, WORD_NAMED_METADATA } llvm_word_kind;

/* Whether the table refuses the word with this value, which is empty for a word that has none. */
bool llvm_refuses_word(llvm_word_kind kind, llvm_string name, llvm_string value);

/* Fails if it does. */
void llvm_check_word(const llvm_site *site, llvm_word_kind kind, llvm_string name, llvm_string value);

/* Fails for the first definition that has a refused string attribute. */
void llvm_check_properties(llvm_reader *reader);

#endif
