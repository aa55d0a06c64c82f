"""--out-dir and --check."""

import json
import os
import pty
import signal
import subprocess
import time
from xml.etree import ElementTree

from harness import BUILD, INVALID, SHADER, WINDOWS_PROGRAM, ProgramTest, as_input, posix_only


class OutDir(ProgramTest):
    def test_the_tree_is_mirrored_whatever_the_number_of_jobs(self):
        texts = {f"d{n % 3}/{n}.spv": SHADER.replace("%float 1", f"%float {n}") for n in range(6)}
        for name, text in texts.items():
            self.put("in/" + name, text)
        self.put("in/notes.txt", "not a module")
        self.put("elsewhere/single.spvasm", SHADER)
        expected = {name: self.module("-O", text=text) for name, text in texts.items()}
        expected["single.spv"] = self.module("-O")
        for jobs in ["1", "5"]:
            done = self.run_program("-O", "in/", "elsewhere/single.spvasm", "--out-dir", jobs,
                                    "-j", jobs)
            self.assertEqual({name: self.get(f"{jobs}/{name}") for name in self.files(jobs)},
                             expected)
            self.assertRegex(done.errors, r"^7 files, 0 failed, \d+ -> \d+ bytes, [\d.]+ s\n$")

    def test_a_bad_file_stops_no_other(self):
        self.put("in/a.spv", INVALID)
        self.put("in/b.spv", SHADER)
        errors = self.run_program("in", "gone.spv", "--out-dir", "out", status=1).errors
        self.assertRegex(errors, r"(?s)^in/a.spv: .*\ngone.spv: .*3 files, 2 failed")
        self.assertEqual(self.files("out"), ["b.spv"])

    def test_clashing_outputs_are_refused_before_anything_is_written(self):
        for name in ["a/0.spv", "a/x.spv", "b/x.spv", "a/a/x.spv"]:
            self.put(name, SHADER)
        before = self.files()
        errors = self.run_program("a", "b", "--out-dir", "out", status=2).errors
        self.assertIn("a/x.spv and b/x.spv would both be written to out/x.spv", errors)
        errors = self.run_program("a", "--out-dir", ".", status=2).errors
        self.assertIn("would overwrite the input a/x.spv", errors)
        self.assertEqual(self.files(), before)

    def test_output_within_the_input_is_not_taken_again(self):
        self.put("a.spv", SHADER)
        (self.folder / "loop").symlink_to(".")
        for _ in range(2):
            self.run_program(".", "--out-dir", "out")
        self.assertEqual(self.files("out"), ["a.spv"])

    @posix_only
    def test_an_interrupted_run_leaves_only_whole_files(self):
        module, optimized = self.module(), self.module("-O")
        for number in range(200):
            self.put(f"in/{number}.spv", module)
        os.mkfifo(self.folder / "never.spv")  # keeps the run from ending before the signal
        command = [BUILD / "spirv-hone", "-O", "in", "never.spv", "--out-dir", "out"]
        with subprocess.Popen(command, cwd=self.folder) as process:
            while not (self.folder / "out/1.spv").exists() and process.poll() is None:
                time.sleep(0.001)
            process.terminate()
        self.assertEqual(process.returncode, -signal.SIGTERM)
        for name in self.files("out"):
            self.assertRegex(name, r"^\d+\.spv$")
            self.assertEqual(self.get("out/" + name), optimized)

    @posix_only
    def test_a_terminal_gets_a_progress_bar(self):
        self.put("a.spv", SHADER)
        screen, terminal = pty.openpty()
        subprocess.run([BUILD / "spirv-hone", "a.spv", "--out-dir", "out"], cwd=self.folder,
                       stderr=terminal, check=True)
        self.assertIn(b"#] 1/1", os.read(screen, 4096))
        os.close(screen)
        os.close(terminal)


class Check(ProgramTest):
    ODD_NAME = "b &',%é.spv" if WINDOWS_PROGRAM else "b <&\"'>,:%\\\n::error::\x01é\udcff.spv"

    def report(self, kind):
        self.put("in/a.spv", SHADER)
        self.put("in/" + self.ODD_NAME, INVALID.replace("lit.frag", "a,<b>.frag"))
        before = self.files()
        done = self.run_program("--check", "-O", "in", "--format=" + kind, status=1)
        self.assertEqual(self.files(), before)
        return done.stdout

    def test_json(self):
        report = json.loads(self.report("json"))
        self.assertEqual((report["checked"], report["failed"]), (2, 1))
        good, bad = report["files"]
        self.assertEqual(good, {"path": "in/a.spv", "passed": True,
                                "input_bytes": len(as_input(SHADER.encode())),
                                "output_bytes": len(self.module("-O")), "findings": []})
        self.assertEqual(bad["path"], "in/" + self.ODD_NAME.replace("\udcff", "\ufffd"))
        finding = bad["findings"][0]
        self.assertEqual((finding["severity"], finding["source_file"], finding["source_line"]),
                         ("error", "a,<b>.frag", 12))

    def test_junit(self):
        suite = ElementTree.fromstring(self.report("junit")).find("testsuite")
        self.assertEqual((suite.get("tests"), suite.get("failures")), ("2", "1"))
        good, bad = suite
        self.assertIsNone(good.find("failure"))
        name = self.ODD_NAME.replace("\udcff", "\ufffd").replace("\x01", "\ufffd")
        self.assertEqual(bad.get("name"), "in/" + name)
        self.assertIn("a,<b>.frag:12: error", bad.find("failure").text)

    def test_github(self):
        annotation, summary = self.report("github").decode().splitlines()
        self.assertRegex(annotation, r"^::error file=a%2C<b>.frag,line=12,title=[^:,]*::invalid")
        self.assertIn("2 files, 1 failed", summary)

    @posix_only
    def test_text_keeps_a_name_on_one_line(self):
        self.assertIn(b"\\x0a::error::\\x01", self.report("text").splitlines()[0])

    def test_finding_nothing_is_a_failure(self):
        done = self.run_program("--check", "--format=json", ".", status=1)
        self.assertIn("no module was found", done.errors)
        self.assertEqual(json.loads(done.stdout)["files"], [])

    def test_budgets_hold_for_the_result(self):
        self.put("a.spv", SHADER)
        size = len(self.module("--sink-lets"))
        check = ["--check", "--sink-lets", "a.spv"]
        self.run_program(*check, f"--max-bytes={size}", "--max-instructions=25")
        done = self.run_program(*check, f"--max-bytes={size - 1}", "--max-instructions=24",
                                status=1)
        self.assertRegex(done.stdout.decode(), rf"has {size} bytes.*\n.*has 25 instructions")
