"""A MariaDB server in a scratch folder, that listens only on a private socket."""
import contextlib
import getpass
import os
import shutil
import subprocess
import tempfile
import time

import pytest


@contextlib.contextmanager
def mariadb(*options):
    # Not under pytest's own folder: the path of a socket must be short.
    with tempfile.TemporaryDirectory() as folder:
        socket = f"{folder}/socket"
        os.makedirs(f"{folder}/data/scratch")
        server = subprocess.Popen(
            [shutil.which("mariadbd", path=os.environ["PATH"] + ":/usr/sbin"), "--no-defaults",
             f"--user={getpass.getuser()}", f"--datadir={folder}/data", f"--socket={socket}",
             "--skip-networking", "--skip-grant-tables", "--innodb-log-file-size=4M",
             "--character-set-server=utf8mb4", f"--log-error={folder}/log", *options],
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            while not os.path.exists(socket):
                assert server.poll() is None, open(f"{folder}/log").read()
                time.sleep(0.05)
            yield socket
        finally:
            server.kill()
            server.wait()


@pytest.fixture(scope="module")
def mariadb_socket():
    with mariadb() as socket:
        yield socket


@pytest.fixture
def mariadb_tls_socket(work):
    """Its certificate is cert.pem, in the workspace."""
    work.output("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj",
                "/CN=localhost", "-keyout", "key.pem", "-out", "cert.pem")
    with mariadb(f"--ssl-cert={work.path}/cert.pem", f"--ssl-key={work.path}/key.pem") as socket:
        yield socket
