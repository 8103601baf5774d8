"""`serve`: the site's routes, and the server on loopback."""

import os
import secrets
import socket
from collections.abc import Callable, Sequence
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, RedirectResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from qfsdb.base.errors import QfsdbError, UsageError
from qfsdb.report.templating import TEMPLATES
from qfsdb.store.database import Database
from qfsdb.web import ask, jobs, rate, results, topic
from qfsdb.web.guard import Guard
from qfsdb.web.library import Library
from qfsdb.web.visit import endpoint, error_page

_LOOPBACK = "127.0.0.1"


def serve(database: Database, paths: Sequence[Path], port: int, announce: Callable[[str], None]) -> None:
    """Serves until it is interrupted. `announce` gets the URL once it can be opened. Port 0 is any free one."""
    library = Library(database, paths)
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise UsageError(
            f"cannot listen on port {port}: {cause}; choose another, or leave out --port"
        ) from None
    with listener:
        database.open().close()  # so that a wrong database is an error here, and not on every page
        token = secrets.token_urlsafe(24)
        config = uvicorn.Config(
            Guard(_site(database, library), token),
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            access_log=False,  # it would hold the token and every question
            log_config=None,
            timeout_graceful_shutdown=2,
        )
        announce(f"http://{_LOOPBACK}:{listener.getsockname()[1]}/{token}/")
        uvicorn.Server(config).run([listener])


def _site(database: Database, library: Library) -> Starlette:
    """Every page lies directly under the token, so links are relative and need not know it."""
    routes = [
        Route("/", lambda request: RedirectResponse("ask")),
        Route("/ask", endpoint(ask.page)),
        Route("/document", endpoint(ask.document)),
        Route("/upload", ask.upload, methods=["PUT"]),
        Route("/remove", endpoint(ask.remove), methods=["POST"]),
        Route("/results", endpoint(results.page)),
        Route("/topic", endpoint(topic.page)),
        Route("/rate", endpoint(rate.setup)),
        Route("/rating", endpoint(rate.page)),
        Route("/mark", endpoint(rate.mark), methods=["POST"]),
        Route("/jobs", endpoint(jobs.page)),
        Route("/retry", endpoint(jobs.retry), methods=["POST"]),
        Route("/style.css", lambda request: FileResponse(TEMPLATES / "style.css")),
        Mount("/static", StaticFiles(directory=Path(__file__).parent / "static")),
    ]
    errors = dict.fromkeys((QfsdbError, HTTPException, Exception), error_page)
    site = Starlette(routes=routes, exception_handlers=errors)
    site.state.database, site.state.library = database, library
    return site
