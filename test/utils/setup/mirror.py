"""A made-up machine whose apt knows only a small signed mirror."""

import contextlib
import hashlib
import io
import os
import subprocess
from unittest import mock

from mlir_endian.platform import built_in
from mlir_endian.project import steps
from mlir_endian.setup import apt
from mlir_endian.setup.trees import Tree

from ..support import CommandTest

OLD, NEW, TRUNK = list(built_in.VERSIONS)[-3:]
HERE = apt.architecture()


def sqop(*argv, data=b""):
    argv = ["sqop", *argv]
    return subprocess.run(argv, input=data, capture_output=True, check=True).stdout


class MirrorCase(CommandTest):
    def setUp(self):
        super().setUp()
        self.folder = self.plain_folder
        self.folder.chmod(0o755)
        self.mirror = self.folder / "mirror"
        self.key = self.folder / "secret"
        self.key.write_bytes(sqop("generate-key", "Mirror"))
        keyring = self.folder / "keyring.asc"
        keyring.write_bytes(sqop("extract-cert", data=self.key.read_bytes()))
        source = f"deb [signed-by={keyring}] file:{self.mirror} stable main\n"
        self.write("etc/sources.list", source)
        pin = "Package: *\nPin: release a=unstable\nPin-Priority: -1\n"
        self.write("etc/preferences", pin)
        (self.folder / "lists").mkdir()
        config = self.write(
            "apt.conf",
            f'Dir::Etc "{self.folder}/etc"; Dir::State::lists "{self.folder}/lists";\n'
            'APT::Default-Release "stable";\n'
            f'APT::Update::Post-Invoke {{ "touch {self.folder}/hook"; }};\n',
        )
        variables = {"APT_CONFIG": str(config), "MLIR_ENDIAN_DEBIAN_MIRROR": ""}
        variables["MLIR_ENDIAN_CACHE"] = str(self.folder / "a cache")
        patches = contextlib.ExitStack()
        self.addCleanup(patches.close)
        patches.enter_context(mock.patch.dict(os.environ, variables))
        patches.enter_context(mock.patch.object(apt, "_KEYRING", keyring))
        self.shown = patches.enter_context(contextlib.redirect_stderr(io.StringIO()))
        self.log = self.folder / "build/setup.log"
        patches.enter_context(mock.patch.object(steps, "log_file", lambda: self.log))
        self.write("libc6-dev/usr/lib/any-linux-gnu/ld.so.1", "")
        self.version = "1"
        self.publish("stable", {})

    def package(self, name):
        """Its entry in a list. All but base-files depend on that one."""
        file = self.mirror / f"{name}_{self.version}.deb"
        control = f"Package: {name}\nVersion: {self.version}\nArchitecture: all\n"
        control += "Maintainer: M <m@example.org>\nDescription: A test\n"
        if name != "base-files":
            control += "Depends: base-files\n"
        if not file.exists():
            self.write(f"{name}/DEBIAN/control", control)
            self.write(f"{name}/etc/{name}", "")
            self.write(f"{name}/usr/lib/{name}", name)
            link = self.folder / name / "usr/lib" / f"{name}.link"
            link.unlink(missing_ok=True)
            link.symlink_to(f"/usr/lib/{name}")
            self.endian("-Znone", "-b", name, file, command=["dpkg-deb"])
        data = file.read_bytes()
        digest = hashlib.sha256(data).hexdigest()
        return (
            f"{control}Filename: {file.name}\nSize: {len(data)}\nSHA256: {digest}\n\n"
        )

    def publish(self, suite, versions, extra="", others=()):
        """`versions` has the versions of MLIR for each processor."""
        release = f"Origin: Debian\nLabel: Debian\nSuite: {suite}\n{extra}"
        release += "Date: Sat, 01 Jan 2000 00:00:00 UTC\nComponents: main\nSHA256:\n"
        self.mirror.mkdir(exist_ok=True)
        for arch in (HERE, "s390x"):
            wanted = [Tree(suite, arch, n).packages for n in versions.get(arch, ())]
            text = "".join(
                map(self.package, sorted({"base-files", *others}.union(*wanted)))
            )
            name = f"main/binary-{arch}/Packages"
            self.write(f"mirror/dists/{suite}/{name}", text)
            digest = hashlib.sha256(text.encode()).hexdigest()
            release += f" {digest} {len(text)} {name}\n"
        file = self.write(f"mirror/dists/{suite}/Release", release)
        signature = sqop("sign", self.key, data=file.read_bytes())
        file.with_suffix(".gpg").write_bytes(signature)
