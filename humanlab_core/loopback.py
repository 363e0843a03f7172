from ipaddress import ip_address


def is_loopback(host: str) -> bool:
    """Whether a host's name or address means this very computer.

    >>> [is_loopback(host) for host in ("localhost", "127.0.0.2", "::1", "example.org")]
    [True, True, True, False]
    """
    try:
        return ip_address(host.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return host.rstrip(".").rpartition(".")[2].lower() == "localhost"
