"""Writes, into the current folder, inputs that an editor would not keep intact."""

from pathlib import Path


def field(number, content):
    size, length = len(content), b""
    while size > 127:
        size, length = size >> 7, length + bytes([size & 127 | 128])
    return bytes([number << 3 | 2]) + length + bytes([size]) + content


def value(tensor):
    return field(5, field(1, b"value") + field(2, field(8, tensor)))


def nested(depth):
    message = b""
    for _ in range(depth):
        message = field(2, message)
    return message


def short_list(name):
    return f"""node {{ name: "{name}" op: "Const"
      attr {{ key: "value" value {{ tensor {{
      dtype: DT_INT32 tensor_shape {{ dim {{ size: 200000 }} }} int_val: [1, 2] }}}}}}}}
    """.encode()


TEXT = '# A graph.\nnode {\n  name: "a" # A node.\n  op: "A"\n}\n'
NODE = field(1, b"a") + field(2, b"A")
MODEL = Path(__file__).with_name("oracle") / "tflite" / "int8.tflite"
DAMAGED = [
    b'node { name: "a" attr {',
    b"node { experimental_type {" + b"args {\n" * 100000,
    field(1, NODE) + field(1, NODE)[:5],
    field(1, NODE + field(7, nested(200))),
    b"dtype: DT_INT8 tensor_shape {" + b"dim { size: 1 }" * 255 + b"}",
    MODEL.read_bytes()[:1000],
]
LOOKALIKES = [
    b"\n\n// \x01\x12\nmodule {}\n",
    b'\n"builtin.module"() ({^bb0:}) {a.b = "\x12"} : () -> ()\n',
    b"#node = 1 : i32\nmodule attributes {a.b = #node} {}\n",
    b"#only = 1 : i32\n",
    b"nodes {}\n",
    b"\n",
]
LONG = rb"\\7\1\"\x41" * 80000
LARGE = (
    b"versions { producer: 1 }\n"
    + b"".join(b"node { name: 'n%d' op: 'A' } # node {\n" % i for i in range(20000))
    + b'node { name: "s" op: "A" attr { key: "s" value { s: "%s" } } }\n' % LONG
    + b"node { name: 'last' op: 'A' } library { function { signature {name: 'f'} } }\n"
)
CONST = field(1, b"c") + field(2, b"Const")
FOREIGN = [
    # An ONNX scalar, whose first field is its type.
    b"\x10\x01" + field(9, b"\0\0\xc0\x3f"),
    b'dims: 2 data_type: 1 raw_data: "\\0\\0\\0\\0\\0\\0\\0\\0"\n',
    b"\0\0\6\x08\x01" + bytes(40) + bytes.fromhex("57fb808b247547db"),
    b'model_checkpoint_path: "ckpt-1"\n',
    b"PK\3\4\x14\0",
    # A node whose op is a number.
    field(1, field(1, b"a") + b"\x10\x05"),
    # A tf.train.Example.
    field(1, field(1, field(1, b"key") + field(2, field(3, field(1, b"\7"))))),
    # A number and a name, which would be a scalar zero.
    b"\x08\x03" + field(8, b"name"),
    field(1, CONST + value(b"\x08\x03\x98\x01\x07")),
    b"version: 3 model_config_list { config {} }\n",
]
FILES = {
    "foreign": b"// -----".join(FOREIGN),
    "variables.data-00000-of-00001": b"\x08\x01\x12\x00",
    "newer.pb": field(1, CONST + field(5, field(1, b"k") + field(2, field(15, b"")))),
    "one-line.pbtxt": b"".join(
        b'node { name: "n%d" op: "A" input: "x%d" } ' % (i, i) for i in range(1000)
    ),
    "large.pbtxt": LARGE,
    "unicode.pbtxt": LARGE + rb"node { name: '\u00e9' op: 'A' }",
    "twice.pbtxt": LARGE + b"versions { producer: 2 }",
    "plain.pbtxt": TEXT.encode(),
    'bom and "crlf".pb': TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
    "binary.txt": field(1, NODE),
    "comments.pbtxt": b"# Nothing yet.\n",
    "utf16.pbtxt": TEXT.encode("utf-16"),
    "cr.pbtxt": TEXT.replace("\n", "\r").encode(),
    "zero.pbtxt": TEXT.replace("A graph", "A\0graph").encode(),
    "tabs.pbtxt": b"node {\n\t\top:\t5 }",
    "damaged": b"// -----".join(DAMAGED),
    "unknown.pb": field(1, NODE + field(15, b"new")) + field(14, b"newer"),
    "hollow.pb": field(4, b""),
    "ambiguous": b"\x08\x01\x12\x00",
    "short.pbtxt": short_list("a") + short_list("b"),
    "lookalikes.mlir": b"// -----".join(LOOKALIKES),
}
for name, content in FILES.items():
    Path(name).write_bytes(content)
