"""Downloads, against a server on this machine."""

import hashlib
import io
import re
import shutil
import subprocess
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from helpers import paths
from helpers.workbook import downloads

BODY = b"date,home\n" * 5000
ERROR_PAGE = b"<html><body>Please sign in to the network.</body></html>"


def archive(files, level):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz", compresslevel=level) as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return packed.getvalue()


class Handler(BaseHTTPRequestHandler):
    """GitHub redirects an archive's address, and then sends it in chunks of no stated length."""

    protocol_version = "HTTP/1.1"

    def do_GET(self):
        server = self.server
        if server.redirects and self.path != "/moved":
            self.answer(302, {"Location": "/moved", "Content-Length": 0}, b"")
            return
        server.requests += 1
        if server.chunked:
            chunks = b"%x\r\n%b\r\n0\r\n\r\n" % (len(server.body), server.body)
            self.answer(server.status, {"Transfer-Encoding": "chunked"}, chunks)
        else:
            self.answer(server.status, {"Content-Length": len(server.body)}, server.body)

    def answer(self, status, headers, body):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(body[: self.server.cut])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.body, server.status, server.cut, server.requests = BODY, 200, None, 0
    server.redirects = server.chunked = False
    url = f"http://127.0.0.1:{server.server_port}/file"
    pins = {
        "table.csv": downloads.Download(url, hashlib.sha256(BODY).hexdigest()),
        "pages.tar.gz": downloads.Download(
            url, hashlib.sha256(b"onetwo").hexdigest(), ("pages/*",)
        ),
    }
    monkeypatch.setattr(downloads, "DOWNLOADS", pins)
    monkeypatch.delenv("SIXTHMAN_MIRROR", raising=False)
    monkeypatch.setenv("SIXTHMAN_DOWNLOADS", str(tmp_path / "downloads"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_a_file_is_fetched_once_with_its_terms_and_progress(server, capsys):
    assert downloads.fetch("table.csv").read_bytes() == BODY
    said = capsys.readouterr().err
    assert "no licence" in said
    assert "100%" in said
    downloads.fetch("table.csv")
    assert server.requests == 1


def test_a_redirect_is_followed_to_a_file_of_no_stated_length(server):
    vars(server).update(redirects=True, chunked=True)
    assert downloads.fetch("table.csv").read_bytes() == BODY


@pytest.mark.parametrize(
    "fault",
    [
        {"cut": 1000},
        {"cut": 1000, "chunked": True, "redirects": True},
        {"body": BODY[::-1]},
        {"body": ERROR_PAGE},
        {"body": ERROR_PAGE, "status": 404},
        {"body": ERROR_PAGE, "status": 503, "redirects": True},
    ],
)
def test_a_broken_download_leaves_nothing_and_the_next_try_works(server, tmp_path, fault):
    vars(server).update(fault)
    with pytest.raises(downloads.Unavailable, match="SIXTHMAN_MIRROR"):
        downloads.fetch("table.csv")
    assert not list((tmp_path / "downloads").iterdir())
    vars(server).update(body=BODY, status=200, cut=None)
    assert downloads.fetch("table.csv").read_bytes() == BODY


def test_a_copy_damaged_on_disk_is_fetched_again(server):
    downloads.fetch("table.csv").write_bytes(BODY[:-1] + b"x")
    assert downloads.fetch("table.csv").read_bytes() == BODY


@pytest.mark.parametrize("level", [1, 9])
def test_an_archive_is_pinned_by_its_content(server, level):
    files = {"top/pages/b": b"two", "top/pages/a": b"one", "top/notes": b"anything"}
    for wrong in (
        archive(files | {"top/pages/b": b"too"}, level),
        archive(files, level)[:60],
        ERROR_PAGE,
    ):
        server.body = wrong
        with pytest.raises(downloads.Unavailable):
            downloads.fetch("pages.tar.gz")
    server.body = archive(files, level)
    assert downloads.fetch("pages.tar.gz").read_bytes() == server.body


def test_a_mirror_replaces_the_web_and_is_verified_too(server, monkeypatch, tmp_path):
    monkeypatch.setenv("SIXTHMAN_MIRROR", str(tmp_path))
    (tmp_path / "table.csv").write_bytes(b"something else")
    with pytest.raises(downloads.Unavailable, match="SHA-256"):
        downloads.fetch("table.csv")
    (tmp_path / "table.csv").write_bytes(BODY)
    assert downloads.fetch("table.csv").read_bytes() == BODY
    assert server.requests == 0


PAGE = (paths.PROJECT / "docs/play-by-play.md").read_text("utf-8")
RECIPES = [block for block in re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL) if "curl" in block]


@pytest.mark.skipif(not (shutil.which("curl") and shutil.which("sh")), reason="needs curl and sh")
@pytest.mark.parametrize("recipe", RECIPES, ids=["FIBA", "Euroleague", "ESPN"])
def test_a_curl_recipe_follows_a_redirect_and_saves_no_error_page(server, tmp_path, recipe):
    local = re.sub(r"https://[^/]+", f"http://127.0.0.1:{server.server_port}", recipe)

    def saved():
        subprocess.run(["sh", "-c", local], cwd=tmp_path, capture_output=True)
        return {file.read_bytes() for file in tmp_path.glob("games/*")}

    vars(server).update(body=ERROR_PAGE, status=404)
    assert saved() == set()
    vars(server).update(body=BODY, status=200, redirects=True)
    assert saved() == {BODY}
