"""RoboCup soccer: a pitch with the physics of rcssserver 19, and a client for that server.

Units are metres, cycles and degrees. +x points to the right goal and +y to the right of that, so a
positive angle is to a player's right.
"""
