"""How large a page may be, and the name by which a page addresses Sandy."""

ROBOT_NAME = "SandyBot"
PAGE_BYTES = 10 * 2**20
PAGE_ELEMENTS = 50_000
