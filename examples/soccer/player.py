"""An outside player that knows only the protocol: it joins, dribbles up the field and scores.

Start a match with `--left 0 --right 0`, and then run: python3 player.py 127.0.0.1:7777
"""

import math
import socket
import sys

GOAL = (50.0, 0.0)
SHOOTING_RANGE = 15.0
KICK_OFF_LEFT, PLAY_ON = 1, 11


def direction(start: tuple[float, float], end: tuple[float, float]) -> float:
    return math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))


def play(server: socket.socket) -> str:
    server.send(b"(c p l)")
    mode, touches, goals = 0, 0, None
    while True:
        kind, *words = server.recv(4096).decode().replace("(", " ").replace(")", " ").split()
        if kind == "i" and words[0] == "f":
            return "the team is full"
        if kind == "r":
            if goals is not None and int(words[4]) > goals:
                return f"scored after {touches} kicks"
            mode, goals = int(words[2]), int(words[4])
        if kind == "s":
            me, ball = (float(words[3]), float(words[4])), (float(words[7]), float(words[8]))
            server.send(
                f"(d {direction(me, ball):.0f} {min(100, math.dist(me, ball) * 30):.0f})".encode()
            )
            if words[9:11] == words[1:3] and mode in (KICK_OFF_LEFT, PLAY_ON):
                force = 100 if math.dist(ball, GOAL) < SHOOTING_RANGE else 25
                server.send(f"(k {direction(ball, GOAL):.0f} {force})".encode())
                touches += 1


if __name__ == "__main__":
    host, port = sys.argv[1].rsplit(":", 1)
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as connection:
        connection.settimeout(60)
        connection.connect((host, int(port)))
        print(play(connection))
