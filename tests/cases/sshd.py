"""A throw-away OpenSSH server on loopback, with keys of its own. The cases and the benchmark share it."""
import os
import pwd
import shutil
import socket
import subprocess
import time
from pathlib import Path

USER = pwd.getpwuid(os.geteuid()).pw_name


def make_key(path, kind="ed25519", passphrase="", *options):
    subprocess.run(["ssh-keygen", "-q", "-t", kind, "-N", passphrase, "-f", path, *options], check=True)
    return path


def public_half(key):
    return Path(f"{key}.pub").read_text()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def sftp_server():
    if os.geteuid() == 0:
        return "internal-sftp"
    # Inside sshd, nss_wrapper rewinds a descriptor that sshd has closed. A folder that gets its number is listed twice.
    return shutil.which("sftp-server", path="/usr/lib/openssh:/usr/libexec/openssh:/usr/lib/ssh")


def wait_until(condition, what):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "timed out before " + what
        time.sleep(0.005)


class Sshd:
    """Lets this user in with `key`. Its login home is `home`. `sftp` holds options for its SFTP server."""

    def __init__(self, folder, sftp="", host_keys=("ed25519", "ecdsa"), wrapper=()):
        self.folder = folder
        self.home = folder / "home"
        self.home.mkdir(parents=True)
        self.log = folder / "log"
        self.log.touch()
        self.key = make_key(folder / "key")
        self.authorized = folder / "authorized_keys"
        self.authorized.write_text(public_half(self.key))
        self.host_keys = {kind: make_key(folder / kind, kind) for kind in host_keys}
        self.port = free_port()
        settings = [f"ListenAddress 127.0.0.1:{self.port}", *(f"HostKey {key}" for key in self.host_keys.values()),
                    f"AuthorizedKeysFile {self.authorized}", f"Subsystem sftp {sftp_server()} -d {self.home} {sftp}",
                    "PidFile none", "StrictModes no", "UsePAM no", "PasswordAuthentication no", "PermitUserRC no",
                    "KbdInteractiveAuthentication no", "PermitOpen 127.0.0.1:*"]
        (folder / "sshd_config").write_text("\n".join(settings) + "\n")
        if os.geteuid() == 0:
            os.makedirs("/run/sshd", exist_ok=True)
        else:
            wrapper = [*wrapper, *self._own_account()]
        command = [*wrapper, "/usr/sbin/sshd", "-D", "-f", folder / "sshd_config", "-E", self.log]
        # Python ignores SIGXFSZ. Left so, a limit on the size of files acts as a full disk does.
        self.process = subprocess.Popen(command, restore_signals=False)
        wait_until(lambda: "listening" in self.log.read_text() or self.process.poll() is not None, "sshd listened")
        assert self.process.poll() is None, self.log.read_text()

    def _own_account(self):
        """Gives the server a user database of its own, since it turns away a system account such as nobody."""
        tables = {"PASSWD": f"{USER}:x:{os.geteuid()}:{os.getegid()}::{self.home}:/bin/sh",
                  "SHADOW": f"{USER}:*:::::::", "GROUP": f"{USER}:x:{os.getegid()}:"}
        for name, row in tables.items():
            (self.folder / name).write_text(row + "\n")
        return ["env", "LD_PRELOAD=libnss_wrapper.so", *(f"NSS_WRAPPER_{name}={self.folder / name}" for name in tables)]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait()

    def logins(self):
        return self.log.read_text().count("Accepted publickey")

    def known_line(self, kind="ed25519"):
        return f"[127.0.0.1]:{self.port} {public_half(self.host_keys[kind])}"

    def configure(self, folder, first="", key=None, port=None):
        """Writes an SSH configuration in which every name is this server, and returns the options that use it."""
        (folder / "ssh_config").write_text(
            f"{first}\nHost *\n HostName 127.0.0.1\n Port {port or self.port}\n IdentityFile {key or self.key}\n"
            f" UserKnownHostsFile {folder}/known_hosts\n GlobalKnownHostsFile /dev/null\n")
        return ["--ssh-config", str(folder / "ssh_config")]
