/* The lines that &trace asks for. Call these only while icon_is_tracing(). */
#ifndef TENON_ICON_TRACE_H
#define TENON_ICON_TRACE_H

#include "vm/machine.h"

typedef enum icon_transfer { ICON_ACTIVATES, ICON_PRODUCES, ICON_RAISES } icon_transfer;

void icon_trace_call(icon_frame *callee);
void icon_trace_resumption(icon_frame *callee);

/* `result` and `value` are NULL for failure. */
void icon_trace_exit(icon_frame *frame, const char *event, const struct descrip *result);
void icon_trace_transfer(icon_transfer event, const struct descrip *value,
                         const icon_coexpr *target);

#endif
