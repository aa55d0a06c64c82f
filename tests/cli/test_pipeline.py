"""The files and the usage of --pipeline. tests/stages/ has what it does to the modules."""

from harness import SHADER, ProgramTest

VERTEX = SHADER.replace("Fragment", "Vertex").replace("OpExecutionMode %main OriginUpperLeft", "")


class Pipeline(ProgramTest):
    def setUp(self):
        super().setUp()
        self.put("in/a.spv", self.module(text=VERTEX))
        self.put("in/b.spv", self.module())

    def test_a_folder_is_one_pipeline_with_one_reflection(self):
        self.run_program("-O", "--pipeline", "in", "--out-dir", "out", "--reflect=out/r.json", "-S")
        self.assertEqual(self.files("out"), ["a.spvasm", "b.spvasm", "r.json"])

    def test_wrong_usage(self):
        for words in (["in/a.spv", "-o", "x"], ["--compare", "in/a.spv", "in/b.spv"],
                      ["--check", "-j2", "in"], ["in", "--out-dir", "out", "--reflect=in/b.spv"],
                      ["in", "--out-dir", "out", "--reflect=out/b.spv"]):
            self.run_program("--pipeline", *words, status=2)
        self.assertEqual(self.files(), ["in/a.spv", "in/b.spv"])

    def test_a_missing_stage_stops_them_all(self):
        done = self.run_program("--pipeline", "in/a.spv", "absent.spv", "--out-dir", "out",
                                status=1)
        self.assertIn("absent.spv: error: cannot read", done.errors)
        self.assertEqual(self.files(), ["in/a.spv", "in/b.spv"])

    def test_an_idle_option_gets_one_warning(self):
        done = self.run_program("--compact-locations", "in/a.spv", "-o", "x")
        self.assertIn("has no effect without --pipeline", done.errors)
        done = self.run_program("--pipeline", "--verify-seed=1", "in", "--out-dir", "out")
        self.assertEqual(done.errors.count("has no effect"), 1)
