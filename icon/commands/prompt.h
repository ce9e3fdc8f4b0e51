/* The interactive prompt. */
#ifndef TENON_ICON_PROMPT_H
#define TENON_ICON_PROMPT_H

/* Reads entries from standard input until it ends. Returns the exit status. */
int icon_run_prompt(void);

#endif
