/* What the `tenon` command needs from the Icon host. */
#ifndef TENON_ICON_COMMANDS_RUN_H
#define TENON_ICON_COMMANDS_RUN_H

/* `tenon run [PROG.icn [ARG...]]`, where argv[0] is "run". Returns the exit status. */
int icon_run_command(int argc, char **argv);

#endif
