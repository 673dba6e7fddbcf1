"""Takes a system call away from a child process, as a container profile or an old kernel would."""
import ctypes
import errno
import struct

# These have the same numbers on every architecture.
OPENAT2 = 437
LANDLOCK_CREATE_RULESET = 444


def without(system_call):
    """A `preexec_fn`."""
    load_number, jump_if_equal, answer = 0x20, 0x15, 0x06
    steps = [(load_number, 0, 0, 0), (jump_if_equal, 0, 1, system_call), (answer, 0, 0, 0x00050000 | errno.ENOSYS),
             (answer, 0, 0, 0x7FFF0000)]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))

    def install():
        prctl, word = ctypes.CDLL(None).prctl, ctypes.c_ulong
        no_new_privileges, set_seccomp, filter_mode = 38, 22, 2
        assert prctl(no_new_privileges, word(1), word(0), word(0), word(0)) == 0
        assert prctl(set_seccomp, word(filter_mode), struct.pack("HP", len(steps), ctypes.addressof(code))) == 0

    return install
