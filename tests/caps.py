"""Caps on what a command may use. Each is a `preexec_fn` for Workspace.run()."""
import signal
import sys

if sys.platform != "win32":
    import resource


def cap(kind, most):
    return lambda: resource.setrlimit(kind, (most, most))


def descriptors(most):
    return cap(resource.RLIMIT_NOFILE, most)


def megabytes(most):
    return cap(resource.RLIMIT_AS, most << 20)


def file_size(most, on_overflow=signal.SIG_IGN):
    """A write past this many bytes fails, as it does on a full disk."""
    def apply():
        signal.signal(signal.SIGXFSZ, on_overflow)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))

    return apply
