/* The channels that owe a flush, or a report of lost output. Every debt is settled in the end: when
 * its channel is collected, or when the program finishes. */
#ifndef TENON_ICON_DEBTS_H
#define TENON_ICON_DEBTS_H

#include "channel.h"

/* Each may be called whether or not the channel is in debt. */
void incur_debt(struct channel *channel);
void forgive_debt(struct channel *channel);

/* Flushes for a program that is no longer listening: what is lost is reported on stderr. */
void settle_debt(struct channel *channel);

/* Flushes the buffers that write to `channel`, which is about to be closed. */
void settle_debts_above(const struct channel *channel);

/* A buffer over a user's stream cannot be flushed by the collector, which may have closed that
 * stream's own files first, so it is kept alive while it is in debt. These flush all such buffers:
 * always, and only if there are many. Call them where Icon code may run. */
void flush_kept_debts(void);
void limit_kept_debts(void);

#endif
