"""What is special to Windows. `make test-windows` runs these, with the other files here."""

import os
import shutil
import signal
import struct
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from harness import BUILD, COMMAND, SHADER, WINDOWS_PROGRAM, ProgramTest

# No code page holds all of these, and the last takes two units of UTF-16.
FOREIGN = "é Ж 影 😀"


@unittest.skipUnless(WINDOWS_PROGRAM, "not under wine")
class WindowsTest(ProgramTest):
    def setUp(self):
        self.drive = Path(os.environ["WINEPREFIX"]) / "drive_c"
        self.folder = Path(tempfile.mkdtemp(dir=self.drive))
        self.addCleanup(shutil.rmtree, self.folder)
        self.absolute = "C:\\" + self.folder.name
        self.optimized = self.native("-O")

    def native(self, *flags, text=SHADER):
        return subprocess.run([BUILD / "spirv-hone", *flags, "-o", "-"], input=text.encode(),
                              stdout=subprocess.PIPE, check=True).stdout


class Paths(WindowsTest):
    def test_only_the_last_name_of_a_file_is_mirrored(self):
        for name in "bcde":
            self.put(f"in/{name}.spv", SHADER)
        self.put("a.spv", SHADER)
        self.run_program("-O", "C:a.spv", "in\\b.spv", self.absolute + "\\in\\c.spv",
                         f"C:/{self.folder.name}/in/d.spv", f"\\\\?\\{self.absolute}\\in\\e.spv",
                         "--out-dir", self.absolute + "\\out\\deep\\")
        self.assertEqual(self.files("out"), [f"deep/{name}.spv" for name in "abcde"])
        self.assertEqual(self.get("out/deep/a.spv"), self.optimized)

    def test_a_drive_alone_is_its_current_folder(self):
        self.put("in/sub/a.spv", SHADER)
        self.run_program("-O", "in\\", "--out-dir", "C:")
        self.assertEqual(self.files(), ["in/sub/a.spv", "sub/a.spv"])

    def test_messages_keep_the_users_separator(self):
        self.put("in/sub/bad.spv", b"\0" * 20)
        errors = self.run_program(self.absolute + "\\in", "--out-dir", "out", status=1).errors
        self.assertIn(self.absolute + "\\in\\sub\\bad.spv: error", errors)

    def test_names_in_any_script(self):
        self.put(f"{FOREIGN}/{FOREIGN}.spv", SHADER)
        self.put(f"{FOREIGN}.flags", "-O")
        self.run_program(f"-Oconfig={FOREIGN}.flags", FOREIGN, "--out-dir", FOREIGN + " out")
        self.assertEqual(self.get(f"{FOREIGN} out/{FOREIGN}.spv"), self.optimized)
        errors = self.run_program(FOREIGN + ".gone", "-o", "-", status=1).errors
        self.assertIn(FOREIGN + ".gone: error: cannot read", errors)

    def test_paths_beyond_260_characters(self):
        deep = "/".join(["d" * 100] * 3)
        self.put(f"in/{deep}/a.spv", SHADER)
        self.run_program("-O", "in", "--out-dir", "out")
        self.assertEqual(self.get(f"out/{deep}/a.spv"), self.optimized)

    def test_spellings_of_one_file_are_known_to_clash(self):
        self.put("a/é.spv", SHADER)
        self.put("b/É.SPV", SHADER)
        errors = self.run_program("a", "b", "--out-dir", "out", status=2).errors
        self.assertIn("would both be written", errors)
        errors = self.run_program("a/é.spv", "--reflect", self.absolute.lower() + "\\A\\É.spv",
                                  "-o", "out.spv", status=2).errors
        self.assertIn("would overwrite the input", errors)


class Outputs(WindowsTest):
    def test_standard_streams_are_binary(self):
        # A carriage return, a line feed and the character that ends a text.
        text = SHADER.replace("%float 1", "%float !0x1A0A0D0A")
        module = self.native(text=text)
        self.assertIn(struct.pack("<I", 0x1A0A0D0A), module)
        done = self.run_program("-O", "-o", "-", input=module)
        self.assertEqual(done.stdout, self.native("-O", text=text))

    def test_an_output_is_replaced(self):
        self.put("a.spv", SHADER)
        self.put("b.spv", b"longer than the module" * 100)
        for output in ["b.spv", "a.spv"]:
            self.run_program("-O", "a.spv", "-o", output)
            self.assertEqual(self.get(output), self.optimized)
        self.assertEqual(self.files(), ["a.spv", "b.spv"])

    def test_a_read_only_output_stays(self):
        self.put("a.spv", SHADER)
        self.put("b.spv", "precious").chmod(0o444)
        self.run_program("a.spv", "-o", "b.spv", status=1)
        self.assertEqual((self.get("b.spv"), self.files()), (b"precious", ["a.spv", "b.spv"]))

    def test_nul_takes_an_output(self):
        self.put("a.spv", SHADER)
        self.run_program("a.spv", "-o", "NUL")
        self.assertEqual(self.files(), ["a.spv"])


class Library(WindowsTest):
    def test_a_client_runs_with_the_dll_and_with_the_archive(self):
        built, compiler = Path(WINDOWS_PROGRAM).parent, os.environ["MINGW"] + "gcc"
        shutil.copy(built / "hone.dll", self.folder)
        # The sum folds to 1, unless the host's rounding is let in.
        text = (SHADER.replace("OpFAdd %float %copy", "OpFAdd %float %tiny")
                .replace("%one =", "%tiny = OpConstant %float 1e-10\n%one ="))
        self.put("a.spv", text)
        for library in ["libhone.dll.a", "libhone.a"]:
            subprocess.run([compiler, "-Itools/libhone", "tests/windows/client.c",
                            built / library, "-o", self.folder / "client.exe"], check=True)
            subprocess.run(["wine", "client.exe", "a.spv", "b.spv"], cwd=self.folder, check=True,
                           timeout=120)
            self.assertEqual(self.get("b.spv"), self.native("-O", text=text))
            (self.folder / "b.spv").unlink()


class Batches(WindowsTest):
    def start(self, *words):
        return subprocess.Popen([*COMMAND, "-O", *words, "--out-dir", "out"], cwd=self.folder,
                                stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                                stderr=subprocess.DEVNULL)

    def fill(self):
        for number in range(300):
            self.put(f"in/{number:03}.spv", SHADER)

    def test_each_core_gets_a_thread(self):
        self.fill()
        most = 0
        with self.start("in") as process:
            while process.poll() is None:
                most = max(most, len(os.listdir(f"/proc/{process.pid}/task")))
                time.sleep(0.001)
        self.assertEqual(process.returncode, 0)
        self.assertGreaterEqual(most, min(len(os.sched_getaffinity(0)), 8))
        self.assertEqual([self.get("out/" + name) for name in self.files("out")],
                         [self.optimized] * 300)

    def test_ctrl_c_leaves_only_whole_files(self):
        self.fill()
        with self.start("in", "-j8") as process:
            while not (self.folder / "out/001.spv").exists() and process.poll() is None:
                time.sleep(0.001)
            process.send_signal(signal.SIGINT)
        for name in self.files("out"):
            self.assertRegex(name, r"^\d+\.spv$")
            self.assertEqual(self.get("out/" + name), self.optimized)
