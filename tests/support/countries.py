"""A tiny MaxMind DB file of IPv4 networks."""

from ipaddress import ip_network

METADATA_MARK = b"\xab\xcd\xefMaxMind.com"


def encoded(value):
    """Short texts, small maps and arrays, and numbers as (type, number)."""
    if isinstance(value, str):
        return bytes([2 << 5 | len(value)]) + value.encode()
    if isinstance(value, dict):
        pairs = (encoded(key) + encoded(each) for key, each in value.items())
        return bytes([7 << 5 | len(value)]) + b"".join(pairs)
    if isinstance(value, list):
        return bytes([len(value), 11 - 7]) + b"".join(map(encoded, value))
    kind, number = value
    return bytes([kind << 5 | 2] if kind < 8 else [2, kind - 7]) + number.to_bytes(2)


def write_mmdb(path, records):
    """`records` has one for each network. The file is replaced, as updaters do it."""
    nodes, data = [[None, None]], b""
    for text, record in records.items():
        network, node = ip_network(text), nodes[0]
        *way, last = map(int, f"{int(network[0]):032b}"[: network.prefixlen])
        for bit in way:
            if node[bit] is None:
                node[bit] = len(nodes)
                nodes.append([None, None])
            node = nodes[node[bit]]
        node[last], data = (len(data),), data + encoded(record)

    def pointer(to):
        return len(nodes) if to is None else to if isinstance(to, int) else len(nodes) + 16 + to[0]

    metadata = {
        "node_count": (6, len(nodes)),
        "record_size": (5, 24),
        "ip_version": (5, 4),
        "database_type": "Test",
        "languages": ["en"],
        "binary_format_major_version": (5, 2),
        "binary_format_minor_version": (5, 0),
        "build_epoch": (9, 1),
        "description": {"en": "Test"},
    }
    tree = b"".join(pointer(to).to_bytes(3) for node in nodes for to in node)
    new = path.with_suffix(".new")
    new.write_bytes(tree + bytes(16) + data + METADATA_MARK + encoded(metadata))
    return str(new.replace(path))
