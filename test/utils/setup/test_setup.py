"""Set-up, from a small signed mirror."""

import os
import shutil
from unittest import mock

from mlir_endian.errors import UserError
from mlir_endian.platform import built_in
from mlir_endian.setup import apt, provision, trees
from mlir_endian.setup.trees import MANIFEST, Tree

from .mirror import HERE, NEW, OLD, MirrorCase, sqop


class MirrorTest(MirrorCase):
    def assert_refused(self, pattern):
        with self.assertRaisesRegex(UserError, rf"\A.*{pattern}.*\Z"):
            provision.set_up([f"s390x-{NEW}"])
        self.assertFalse(Tree("unstable", "s390x", NEW).root.exists())

    def break_a_source(self):
        self.write("etc/sources.list.d/gone.list", f"deb file:{self.folder}/gone a b\n")

    def install(self, *packages):
        """apt goes as far as to say what it would install."""
        with open(os.environ["APT_CONFIG"], "a") as config:
            config.write(f'APT::Get::Simulate "true"; Dir::Cache "{self.folder}";\n')
        os.environ["DPKG_ADMINDIR"] = str(self.write("dpkg/status", "").parent)
        (self.folder / "dpkg/updates").mkdir(exist_ok=True)
        with mock.patch.object(os, "geteuid", lambda: 0):
            apt.install(packages)

    def test_a_source_that_is_not_needed_may_be_broken(self):
        self.publish("stable", {HERE: [NEW], "s390x": [NEW]})
        self.break_a_source()
        self.install(f"mlir-{NEW}-tools")
        self.assertRegex(
            self.shown.getvalue(), r"\A.*installing: mlir.*\n.*carrying on.*/gone.*\n\Z"
        )
        self.assertIn(f"Inst mlir-{NEW}-tools", self.log.read_text())
        Tree(built_in.OWN_RELEASE, "s390x", NEW).unpack()
        self.assertTrue(Tree(built_in.OWN_RELEASE, "s390x", NEW).root.is_dir())

    def test_a_step_that_fails_shows_its_output_and_the_log(self):
        self.break_a_source()
        with self.assertRaisesRegex(UserError, f"install absent; .* is {self.log}"):
            self.install("absent")
        for text in self.shown.getvalue(), self.log.read_text():
            self.assertIn("E: Unable to locate package absent", text)

    def test_offline_starts_no_apt_and_no_sudo(self):
        for name in ("apt-cache", "apt-get", "sudo"):
            script = f"#!/bin/sh\ntouch '{self.folder}/started'\n"
            self.write(f"bin/{name}", script).chmod(0o755)
        os.environ["PATH"] = f"{self.folder}/bin:{os.environ['PATH']}"
        os.environ["MLIR_ENDIAN_OFFLINE"] = "1"
        self.assert_refused("MLIR_ENDIAN_OFFLINE forbids")
        with self.assertRaisesRegex(UserError, "forbids downloading"):
            provision.newest_version()
        with self.assertRaisesRegex(UserError, "forbids installing absent;"):
            apt.install(["dpkg", "absent"])
        apt.install(["dpkg"])
        self.assertFalse((self.folder / "started").exists())

    def test_a_tree_comes_from_the_machines_mirror(self):
        self.publish("unstable", {"s390x": [NEW]})
        tree = Tree("unstable", "s390x", NEW)
        tree.unpack()
        self.assertEqual(os.listdir(tree.root), ["usr"])
        self.assertEqual(
            (tree.root / "usr/lib/libc6-dev.link").read_text(), "libc6-dev"
        )
        self.assertIn(f"mlir-{NEW}-tools 1 all\n", (tree.root / MANIFEST).read_text())
        self.assertEqual(os.listdir(self.folder / "lists"), [])
        self.assertFalse((self.folder / "hook").exists())

    def test_an_older_tree_gains_what_llvms_targets_need(self):
        exports = "usr/lib/llvm-1/lib/cmake/llvm/LLVMExports.cmake"
        self.write(f"libc6-dev/{exports}", '"m;/usr/lib/s390x-linux-gnu/libz3.so"')
        self.write("libzstd-dev/lib/libbeneath.so", "")
        self.publish("unstable", {"s390x": [NEW]})
        tree = Tree("unstable", "s390x", NEW)
        with mock.patch.object(trees, "LLVM_NEEDS", ()):
            tree.unpack()
        self.assertFalse((tree.root / "usr/lib/libzstd-dev").exists())
        tree.bring_up_to_date()
        for name in ("usr/lib/libzstd-dev", "lib/libbeneath.so"):
            self.assertTrue((tree.root / name).exists(), name)
        self.assertEqual(
            (tree.root / exports).read_text(),
            '"m;${CMAKE_SYSROOT}/usr/lib/s390x-linux-gnu/libz3.so"',
        )
        shutil.rmtree(self.mirror)
        tree.bring_up_to_date()

    def test_a_library_that_debian_moved_is_found_in_its_old_place(self):
        self.write("libc6-dev/usr/lib/s390x-linux-gnu/libMLIR.so.1", "moved")
        link = self.folder / "libc6-dev/usr/lib/llvm-1/lib/libMLIR.so"
        link.parent.mkdir(parents=True)
        link.symlink_to("libMLIR.so.1")
        self.publish("unstable", {"s390x": [NEW]})
        tree = Tree("unstable", "s390x", NEW)
        tree.unpack()
        old = tree.root / "usr/lib/llvm-1/lib/libMLIR.so.1"
        self.assertEqual(old.read_text(), "moved")

    def test_a_program_that_debian_left_out_is_not_checked_for(self):
        prefix = "usr/lib/llvm-1"
        targets = f"{prefix}/lib/cmake/mlir/MLIRTargets-release.cmake"
        present, absent = (
            f"list(APPEND _cmake_import_check_files_for_{name} "
            f'"${{_IMPORT_PREFIX}}/bin/{name}" )'
            for name in ("present", "absent")
        )
        self.write(f"libc6-dev/{targets}", f"{present}\n{absent}")
        self.write(f"libc6-dev/{prefix}/bin/present", "")
        self.publish("unstable", {"s390x": [NEW]})
        tree = Tree("unstable", "s390x", NEW)
        tree.unpack()
        self.assertEqual((tree.root / targets).read_text(), f"{present}\n")

    def test_a_version_that_is_no_longer_offered(self):
        self.publish("unstable", {"s390x": [OLD]})
        self.assert_refused(f"Debian unstable does not offer mlir-{NEW}-tools.* s390x")

    def test_a_wrong_signature(self):
        self.key.write_bytes(sqop("generate-key", "Someone else"))
        self.publish("unstable", {"s390x": [NEW]})
        self.assert_refused("read the package list of Debian unstable.*not signed")

    def test_an_expired_list(self):
        expiry = "Valid-Until: Sun, 02 Jan 2000 00:00:00 UTC\n"
        self.publish("unstable", {"s390x": [NEW]}, expiry)
        self.assert_refused("is expired")

    def test_a_damaged_package(self):
        self.publish("unstable", {"s390x": [NEW]})
        (self.mirror / "base-files_1.deb").write_bytes(b"damaged")
        self.assert_refused("cannot download from Debian unstable for s390x")

    def test_a_machine_with_no_debian_mirror(self):
        self.publish("unstable", {"s390x": [NEW]})
        self.write("etc/sources.list", "")
        self.assert_refused("set MLIR_ENDIAN_DEBIAN_MIRROR")
        os.environ["MLIR_ENDIAN_DEBIAN_MIRROR"] = f"file:{self.mirror}"
        Tree("unstable", "s390x", NEW).unpack()
        self.assertTrue(Tree("unstable", "s390x", NEW).root.is_dir())

    def test_each_suite_that_fails_is_named(self):
        self.publish("unstable", {})
        self.publish("trixie", {})
        with self.assertRaisesRegex(UserError, "release does.*unstable does.* 13 does"):
            provision.set_up(["s390x"])

    def test_the_newest_version_is_one_for_both_processors(self):
        self.publish("unstable", {HERE: [OLD, NEW], "s390x": [OLD]})
        self.assertEqual(provision.newest_version(), OLD)
        self.publish("unstable", {HERE: [OLD, NEW]})
        with self.assertRaisesRegex(UserError, "offers none of MLIR"):
            provision.newest_version()
