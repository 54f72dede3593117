/* Foretells which way a block will be left, given the edge by which it is entered. */
#ifndef HILO_OPT_FLOW_PREDICT_H
#define HILO_OPT_FLOW_PREDICT_H

#include "opt/function.h"

/* The exit that the branch or switch at the end of the edge's target will take, or NULL if that is not known. */
const cfg_edge *opt_predict_exit(const opt_function *owner, const cfg_edge *entry);

#endif
