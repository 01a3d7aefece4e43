"""A local stand-in for Lichess, its database and Chess.com, answering in their documented forms."""

import json
import threading
from contextlib import contextmanager
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from chess_gpt.games.fetch.client import ADDRESSES

START_S = 1_704_110_400  # 2024-01-01, noon
DAY_S = 86_400


def played(number):
    return datetime.fromtimestamp(START_S + 10 * DAY_S * number, UTC)


def account_game(number, site, moves="1. e4 e5 2. Nf3 Nc6"):
    when = played(number)
    tags = {"Event": "Game", "White": "Ann", "Black": f"Rival{number}", "Result": "1-0", "TimeControl": "300+0"}
    tags |= {"UTCDate": f"{when:%Y.%m.%d}", "UTCTime": f"{when:%H:%M:%S}", "WhiteElo": "1400", "BlackElo": "1400"}
    if site == "lichess":
        tags["Site"] = f"https://lichess.org/game{number:04}"
    else:
        tags |= {"Site": "Chess.com", "Link": f"https://www.chess.com/game/live/{number}"}
        tags |= {"EndDate": tags["UTCDate"], "EndTime": tags["UTCTime"]}
    return "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + f"\n{moves} 1-0\n"


class Services(ThreadingHTTPServer):
    """Ann has `games` games on each site. Each of `faults` spoils one answer: a status, or a share to cut it at."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.games = 0
        self.moves = ["1. e4 e5 2. Nf3 Nc6"]
        self.variants = set()  # Lichess's games of these numbers are atomic,
        self.ongoing = set()  # these have not ended,
        self.slow = set()  # and these ended after all the others.
        self.left = set()  # In these the loser left,
        self.flagged = set()  # and in these lost on time.
        self.coached = set()  # Chess.com's games of these numbers are against its coach,
        self.withheld = {}  # and these months answer with a status.
        self.files = {}
        self.faults = []
        self.requests = []
        self.games_sent = 0
        self.bytes_sent = 0

    def game(self, number, site):
        pgn = account_game(number, site, self.moves[number % len(self.moves)])
        if number in self.left | self.flagged:  # As lila's PgnDump writes both.
            pgn = pgn.replace("\n\n", '\n[Termination "Time forfeit"]\n\n')
        return pgn.replace('"Game"', '"Play vs Coach"') if number in self.coached else pgn

    def status(self, number):
        statuses = {"started": self.ongoing, "timeout": self.left, "outoftime": self.flagged}
        return next((status for status, numbers in statuses.items() if number in numbers), "resign")

    def lichess_games(self, query):
        """As lila's GameApiV2 answers: by start, or with a filter from the search index, by last move."""
        flag = {name: value.lower() == "true" for name, value in query.items()}
        games = [
            {
                "id": n,
                "variant": "atomic" if n in self.variants else "standard",
                "status": self.status(n),
                "createdAt": int(played(n).timestamp()) * 1000 + 500,
                "lastMoveAt": int(played(self.games if n in self.slow else n).timestamp()) * 1000 + 600_000,
            }
            for n in range(self.games)
            if (flag.get("ongoing") if n in self.ongoing else flag.get("finished", True))
            and not ("perfType" in query and n in self.variants)
        ]
        key = "lastMoveAt" if query.keys() & {"perfType", "analysed", "color", "rated"} else "createdAt"
        since, until = int(query.get("since", 0)), int(query.get("until", 10**14))
        games = sorted((game for game in games if since <= game[key] < until), key=lambda game: -game[key])
        return games[: int(query.get("max", 10**9))]


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        server = self.server
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        server.requests.append((url.path, query, self.headers))
        fault = server.faults.pop(0) if server.faults else server.withheld.get(url.path[-7:])
        body = self.body(url.path, query)
        if isinstance(fault, int) or body is None:
            self.send_error(fault or 404)
            return
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if self.headers["If-Range"] == '"1"' else 0
        body = body[start:]
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", '"1"')
        self.send_header("Connection", "close")
        self.end_headers()
        body = body if fault is None else body[: int(len(body) * fault)]
        try:
            for at in range(0, len(body), 1 << 16):
                server.bytes_sent += self.wfile.write(body[at : at + (1 << 16)])
        except ConnectionError:
            self.close_connection = True

    def body(self, path, query):
        server = self.server
        numbers = range(server.games)
        if path.lower() == "/api/games/user/ann" and self.headers["Accept"] == "application/x-ndjson":
            games = server.lichess_games(query)
            server.games_sent += len(games)
            if query.get("pgnInJson", "").lower() == "true":
                games = [game | {"pgn": server.game(game["id"], "lichess")} for game in games]
            return "".join(json.dumps(game) + "\n" for game in games).encode()
        if path == "/pub/player/ann/games/archives":
            months = sorted({f"{played(n):%Y/%m}" for n in numbers})
            return json.dumps({"archives": [f"{server.url}/pub/player/ann/games/{m}" for m in months]}).encode()
        if path.startswith("/pub/player/ann/games/"):
            games = [
                {"rules": "chess", "end_time": int(played(n).timestamp()), "pgn": server.game(n, "chess.com")}
                for n in numbers
                if path.endswith(f"{played(n):%Y/%m}")
            ]
            server.games_sent += len(games)
            return json.dumps({"games": [*games, {"rules": "bughouse", "end_time": START_S}]}).encode()
        return server.files.get(path)

    def log_message(self, *_):
        pass


@contextmanager
def serving(monkeypatch):
    with Services() as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        for service in ADDRESSES:
            monkeypatch.setenv(f"CHESS_GPT_{service}_URL", server.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("LICHESS_TOKEN", raising=False)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
