#passthru #include <time.h>

"This process's CPU time, in microseconds."
function microseconds()
    body {
        struct timespec now;

        clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
        return C_integer now.tv_sec * 1000000 + now.tv_nsec / 1000;
    }
end
