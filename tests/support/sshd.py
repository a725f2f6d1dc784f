"""A private sshd on loopback. Each of its addresses stands for a machine, with a home folder of its own."""

import getpass
import os
import shlex
import shutil
import socket
import subprocess
from contextlib import suppress
from pathlib import Path

from tests.support.cluster import kill_all, processes_of
from tests.support.commands import wait_until
from tests.support.postgres import free_port


def find_sshd():
    return shutil.which("sshd", path=f"{os.environ.get('PATH', os.defpath)}{os.pathsep}/usr/sbin")


class Sshd:
    """A context manager. The `ssh` in `bin` reaches this server, and reads none of the user's own settings."""

    def __init__(self, folder, addresses):
        self.folder, self.user, self.port = Path(folder), getpass.getuser(), free_port()
        self.key, self.bin = self.folder / "key", self.folder / "bin"
        self.homes = {address: self.folder / address for address in addresses}

    def __enter__(self):
        for folder in (self.bin, *self.homes.values()):
            folder.mkdir(parents=True)
        for key in (self.key, self.folder / "host_key"):
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
        # Ray has no setting for the port. With no shared connection, no client outlives its command.
        client = f"{shutil.which('ssh')} -F none -p {self.port} -o ControlPath=none -o IdentityAgent=none"
        self._script(
            self.bin / "ssh",
            # The head names its key as ~/..., which ssh would look for in the real home, whatever HOME says.
            'for word; do shift; [ "$last" = -i ] && word=${word/#\\~/$HOME}; set -- "$@" "$word"; last=$word; done',
            f'exec {client} -o BatchMode=yes "$@"',
        )
        self._script(
            self.folder / "enter",
            f'set -- $SSH_CONNECTION; export HOME={shlex.quote(str(self.folder))}/"$3"',
            'cd "$HOME" && exec sh -c "$SSH_ORIGINAL_COMMAND"',
        )
        settings = [
            f"Port {self.port}",
            *(f"ListenAddress {address}" for address in self.homes),
            f"HostKey {self.folder}/host_key",
            f"AuthorizedKeysFile {self.key}.pub",
            "AuthenticationMethods publickey",
            "KexAlgorithms curve25519-sha256",  # The default is slow, and the launcher connects dozens of times.
            "StrictModes no",  # It would refuse keys kept under /tmp.
            "PidFile none",
            "PermitUserRC no",
            f"SetEnv HOME={self.folder}",  # Or the login shell would read the real ~/.bashrc on its way to `enter`.
            f"ForceCommand {self.folder}/enter",
        ]
        (self.folder / "config").write_text("\n".join(settings) + "\n")
        if os.getuid() == 0:
            Path("/run/sshd").mkdir(mode=0o755, exist_ok=True)  # Its service would have made this.
        self.log = self.folder / "log"
        command = [find_sshd(), "-D", "-f", self.folder / "config", "-E", self.log]
        self._server = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True)
        try:
            wait_until(self._is_listening)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        kill_all(self.processes)
        self._server.wait()

    def processes(self):
        """The server, and whatever is running in its connections."""
        return processes_of({self._server.pid})

    def _is_listening(self):
        assert self._server.poll() is None, self.log.read_text()
        with suppress(ConnectionRefusedError), socket.create_connection((next(iter(self.homes)), self.port)):
            return True
        return False

    @staticmethod
    def _script(path, *lines):
        path.write_text("\n".join(["#!/bin/bash", *lines, ""]))
        path.chmod(0o755)
