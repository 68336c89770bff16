"""Which of Debian's suites set-up takes packages from, and those that are added."""

import contextlib
import shutil
from unittest import mock

from mlir_endian.errors import UserError
from mlir_endian.platform import built_in, locations, platforms
from mlir_endian.project import cmake
from mlir_endian.setup import apt, packages, provision, trees
from mlir_endian.setup.trees import Tree

from .mirror import HERE, NEW, TRUNK, MirrorCase


class SuiteChoiceTest(MirrorCase):
    def setUp(self):
        super().setUp()
        for llvm in (19, NEW, TRUNK):
            self.write(f"mlir-{llvm}-tools/usr/lib/llvm-{llvm}/bin/script", "")

    def suites(self, *names):
        """The suite of each platform, by what its build is configured with."""
        with contextlib.ExitStack() as patches:
            patches.enter_context(mock.patch.object(apt, "install"))
            patches.enter_context(mock.patch.object(platforms, "load"))
            patches.enter_context(mock.patch.object(provision, "provide_llvm_needs"))
            patches.enter_context(mock.patch.object(provision.python, "offer"))
            build = patches.enter_context(mock.patch.object(cmake, "Build"))
            build.return_value.folder = self.folder / "build"
            provision.set_up(names)
        settings = [call.args[1] for call in build.return_value.configure.mock_calls]
        roots = {
            each["ENDIAN_PLATFORM_NAME"]: trees.root_around(each["MLIR_DIR"])
            for each in settings
        }
        return [Tree.called(roots[name].name).suite for name in names]

    def test_debian_13_has_the_s390x_that_the_others_have_dropped(self):
        self.publish("stable", {HERE: [19]})
        self.publish("unstable", {HERE: [NEW]})
        self.publish("trixie", {HERE: [19, NEW], "s390x": [19, NEW]})
        self.assertEqual(
            self.suites("native", "s390x", f"native-{NEW}", f"s390x-{NEW}"),
            [built_in.OWN_RELEASE, "trixie", "trixie", "trixie"],
        )

    def test_trunk_comes_from_experimental_and_is_never_the_newest(self):
        self.publish("unstable", {HERE: [NEW], "s390x": [NEW]})
        self.publish("experimental", {HERE: [TRUNK], "s390x": [TRUNK]})
        self.assertEqual(self.suites(f"s390x-{TRUNK}"), ["experimental"])
        self.assertEqual(provision.newest_version(), NEW)

    def test_two_point_releases_are_refused_but_not_two_revisions(self):
        def publish(version):
            self.version = version
            self.publish("unstable", {HERE: [NEW], "s390x": [NEW]})

        publish("23.1.0-1")
        Tree("unstable", "s390x", NEW).unpack()
        publish("23.1.0-2+b1")
        self.assertEqual(self.suites(f"s390x-{NEW}"), ["unstable"])
        shutil.rmtree(Tree("unstable", HERE, NEW).root)
        publish("23.1.1-1")
        with self.assertRaisesRegex(
            UserError, "23.1.1 for .* 23.1.0 for s390x"
        ) as told:
            self.suites(f"s390x-{NEW}")
        self.endian(str(told.exception).partition("run: ")[2], command=["sh", "-c"])
        self.assertEqual(self.suites(f"s390x-{NEW}"), ["unstable"])


class AddedPackagesTest(MirrorCase):
    def setUp(self):
        super().setUp()
        self.write(f"mlir-{NEW}-tools/usr/lib/llvm-{NEW}/bin/script", "")
        self.offer("libone-dev", "libtwo-dev")
        self.shared = [Tree("unstable", arch, NEW) for arch in ("s390x", HERE)]
        for tree in self.shared:
            tree.unpack()

    def offer(self, *others):
        self.publish("unstable", {HERE: [NEW], "s390x": [NEW]}, others=others)

    def add(self, *names):
        """The target's root, once it has these packages."""
        sides = [
            platforms.Platform("p", self.folder, "t", "big", sysroot=tree.root)
            for tree in self.shared
        ]
        return packages.add(names, *sides)[0].sysroot

    def test_no_other_tree_changes_and_a_second_build_needs_no_mirror(self):
        one, two = self.add("libone-dev"), self.add("libtwo-dev")
        for root, expected in (
            (one, ["libone-dev"]),
            (two, ["libtwo-dev"]),
            (self.shared[0].root, []),
        ):
            found = [f.name for f in root.glob("usr/lib/lib[ot][nw][eo]-dev")]
            self.assertEqual(found, expected)
            self.assertTrue((root / "usr/lib/libc6-dev").exists())
        shutil.rmtree(self.mirror)
        self.assertEqual(self.add("libone-dev", "libone-dev"), one)

    def test_paths_in_cmake_files_lead_into_the_tree(self):
        self.write("libnew-dev/usr/lib/new.cmake", 'set(a "/usr/lib/a;/usr" "b/usr/c")')
        self.offer("libnew-dev")
        root = self.add("libnew-dev")
        self.assertEqual(
            (root / "usr/lib/new.cmake").read_text(),
            f'set(a "{root}/usr/lib/a;{root}/usr" "b/usr/c")',
        )

    def test_an_unknown_package(self):
        message = "unstable does not offer libon-dev for s390x; it has libone-dev"
        with self.assertRaisesRegex(UserError, message):
            self.add("libon-dev", "libtwo-dev")
        self.assertEqual(list(locations.cache_root().glob("[!.]*-with-*")), [])
