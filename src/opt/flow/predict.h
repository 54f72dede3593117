/* Foretells which way a block will be left, given the path by which it is reached. */
#ifndef HILO_OPT_FLOW_PREDICT_H
#define HILO_OPT_FLOW_PREDICT_H

#include "opt/function.h"

enum { OPT_LONGEST_PATH = 6 };

/* Edges that follow one another, the last one first.  None leads back to an earlier block. */
typedef struct opt_path {
    const cfg_edge *edges[OPT_LONGEST_PATH];
    unsigned count;
} opt_path;

/* The exit that the branch or switch at the end of the path will take, or NULL if that is not known. */
const cfg_edge *opt_predict_exit(const opt_function *owner, const opt_path *path);

#endif
