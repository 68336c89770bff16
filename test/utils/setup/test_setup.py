"""Set-up, on a made-up machine whose apt knows only a small signed mirror."""

import contextlib
import hashlib
import io
import os
import shutil
import subprocess
from unittest import mock

from mlir_endian.errors import UserError
from mlir_endian.platform import built_in, description, locations, platforms
from mlir_endian.project import cmake, steps
from mlir_endian.setup import apt, packages, provision, trees
from mlir_endian.setup.trees import MANIFEST, Tree

from ..support import COMMAND, ROOT, WIDE, WIDE_TEST, CommandTest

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


class MovedCacheTest(CommandTest):
    def setUp(self):
        """Describes the real builds as if their cache had been somewhere else."""
        super().setUp()
        for name in platforms.BUILT_IN:
            build = ROOT / "build" / name
            text = (build / description.IN_FOLDER).read_text()
            text = text.replace(str(locations.cache_root()), f"{self.plain_folder}/old")
            text = text.replace("= ../..", f"= {build}")
            self.write(f"{name}/{description.IN_FOLDER}", text)

    def test_the_builds_follow_it(self):
        self.write("suite/wide.mlir", WIDE_TEST)
        sides = ("--platform=./s390x", "--reference=./native")
        result = self.endian("lit", *sides, "--compare", "suite")
        self.assertIn("Passed: 1", result.stdout)
        self.endian("doctor", "--platform=./native")

    def test_doctor_says_when_it_is_gone(self):
        cache = {"MLIR_ENDIAN_CACHE": str(self.folder / "empty")}
        result = self.endian("doctor", "--platform=./s390x", env=cache, status=1)
        self.assertRegex(result.stdout, "is gone\n +to mend: set MLIR_ENDIAN_CACHE")
        self.assertFalse((self.folder / "empty").exists())

    def test_a_lost_tree_is_unpacked_again(self):
        cache = self.folder / "cache"
        cache.mkdir()
        for tree in locations.cache_root().glob("*mlir-*"):
            (cache / tree.name).symlink_to(tree)
        arguments = ("run", "--platform=./s390x", "mlir-opt")
        env = {"MLIR_ENDIAN_CACHE": str(cache)}
        result = self.endian(*arguments, input=WIDE, env=env)
        self.assertIn("unpacking qemu", result.stderr)
        self.assertIn("[1, 2]", result.stdout)


class NamesTest(CommandTest):
    def test_version(self):
        package = (
            ROOT / "build/native/lib/cmake/MLIREndian/MLIREndianConfigVersion.cmake"
        )
        name, version = self.endian("--version").stdout.split()
        self.assertEqual(name, "mlir-endian")
        self.assertIn(f'set(PACKAGE_VERSION "{version}")', package.read_text())

    def test_an_unknown_version(self):
        expected = rf"'s390x-20'; .* MLIR 19 \(s390x\), .*{NEW} \(s390x-{NEW}\)"
        self.assert_one_line(expected, "setup", "s390x-20")
        self.assert_one_line(expected, "build", "--platform=s390x-20", ".")

    def test_two_point_releases_are_not_compared(self):
        self.write(
            "lib/cmake/llvm/LLVMConfig.cmake", "set(LLVM_PACKAGE_VERSION 19.1.0)"
        )
        self.write("old.ini", "[platform]\ninherit = native\nlibrary_dir = lib")
        self.write("suite/wide.mlir", WIDE_TEST)
        arguments = ("--platform=s390x", "--reference=old.ini", "--compare", "suite")
        self.assert_one_line("but 'old' has 19.1.0", "lit", *arguments)

    def test_a_version_that_is_not_built(self):
        shutil.copytree(ROOT / "utils", self.folder / "utils")
        command = [COMMAND[0], self.folder / "utils/mlir-endian"]
        arguments = ("run", f"--platform=s390x-{NEW}", "mlir-opt")
        result = self.endian(*arguments, command=command, status=2)
        self.assertIn(f"mlir-endian' setup s390x-{NEW}\n", result.stderr)

    def test_a_build_whose_packages_are_gone(self):
        self.write("p.ini", "[platform]\ninherit = s390x\npackages = deleted")
        arguments = ("run", "--platform=p.ini", "mlir-opt")
        self.assert_one_line("deleted is gone; build the project again", *arguments)

    def test_a_platform_names_its_reference(self):
        self.write("p/a.ini", "[platform]\ninherit = s390x\nreference = b.ini")
        self.write("p/b.ini", "[platform]\ninherit = native\nname = its-own")
        arguments = ("diff", "--platform=p/a.ini", "--stock", "mlir-opt")
        self.assertIn("its-own", self.endian(*arguments, input=WIDE, status=1).stdout)

    def test_a_loader_starts_programs_but_is_no_emulator(self):
        loader = self.write("loader", '#!/bin/sh\necho loaded >&2\nexec "$@"\n')
        loader.chmod(0o755)
        self.write("p.ini", "[platform]\ninherit = native\nloader = loader")
        result = self.endian("run", "--platform=p.ini", "mlir-opt", input=WIDE)
        self.assertEqual(result.stderr, "loaded\n")
        self.assertNotIn("emulator", self.endian("doctor", "--platform=p.ini").stdout)
