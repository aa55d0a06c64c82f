"""glslang-hone."""

import re
import struct
import subprocess
import unittest

from harness import BUILD, ProgramTest

HEAD = "#version 450\n#extension GL_GOOGLE_include_directive : require\n"
MAIN = "layout(location = 0) out float color;\nvoid main() { color = VALUE; }\n"

HLSL = """\
Texture2D picture : register(t0);
SamplerState filtering : register(s1);
struct Material { Texture2D map; SamplerState state; };
float4 shade(Material material, float2 uv) { return material.map.Sample(material.state, uv); }
float4 PixelMain(float2 uv : TEXCOORD0) : SV_Target {
    Material material = { picture, filtering };
    return shade(material, uv);
}
"""


@unittest.skipUnless((BUILD / "glslang-hone").exists(), "built without glslang")
class Driver(ProgramTest):
    program = "glslang-hone"

    def compiled(self, *words):
        self.run_program(*words, "-o", "out.spv")
        return self.listing("out.spv")

    def test_it_optimizes_unless_told_not_to(self):
        self.put("a.frag", HEAD + "float half_of(float x) { return x / 2; }\n" + MAIN)
        self.assertIn("OpStore %color %float_4", self.compiled("a.frag", "-DVALUE=half_of(8)"))
        self.assertIn("OpFunctionCall", self.compiled("-Od", "a.frag", "-DVALUE=half_of(8)"))
        self.assertNotIn("OpName", self.compiled("a.frag", "-DVALUE=1", "--strip-debug"))

    def test_it_computes_what_glslang_validator_does(self):
        self.put("a.frag", HEAD + "layout(location = 0) in vec3 v;\n"
                 "float f() { float s = 0; for (int i = 0; i < 3; i++) s += v[i]; return s; }\n"
                 + MAIN)
        self.run_program("-V", "-DVALUE=f()", "a.frag")
        subprocess.run("glslangValidator --quiet -V -DVALUE=f() a.frag -o b.spv".split(),
                       cwd=self.folder, check=True)
        self.run_program("--compare", "b.spv", "frag.spv", program="spirv-hone")

    def test_several_sources_are_a_pipeline(self):
        self.put("s/a.vert", HEAD + "layout(location = 0) out float v; void main() { v = 3; }\n")
        self.put("s/a.frag", HEAD + "layout(location = WHERE) in float VALUE;\n" + MAIN)
        sources = "s/a.frag", "s/a.vert"
        failed = self.run_program(*sources, "-DWHERE=1", "--out-dir", "out", status=1)
        self.assertIn("s/a.frag: error: the fragment stage's input 'VALUE'", failed.errors)
        self.run_program(*sources, "-DWHERE=0", "-o", "one.spv", status=2)
        self.assertEqual(self.files(), list(sources))
        self.run_program(*sources, "-DWHERE=0", "--out-dir", "out", "--depfile", "a.d",
                         "--reflect", "a.json")
        self.assertIn("OpStore %color %float_3", self.listing("out/a.frag.spv"))
        self.assertNotIn("OpStore", self.listing("out/a.vert.spv"))
        self.assertEqual(self.get("a.d"), b"out/a.frag.spv out/a.vert.spv: s/a.frag s/a.vert\n")
        self.assertIn(b'"layout"', self.get("a.json"))
        self.run_program(*sources, "-DWHERE=0")
        self.assertEqual(self.get("frag.spv"), self.get("out/a.frag.spv"))

    def test_legalization_removes_an_integer_matrix(self):
        self.put("a.hlsl", "int pick(int2 p) { int2x2 m = int2x2(p, p + 1); return m[1][0]; }\n"
                 "float4 main(nointerpolation int2 p : A) : SV_Target { int unused = pick(p); "
                 "return p.x; }\n")
        listing = self.compiled("-V", "-D", "-S", "frag", "-e", "main", "a.hlsl")
        self.assertNotIn("OpTypeMatrix", listing)

    def test_includes_and_the_depfile(self):
        self.put("src/a.frag", "\ufeff" + (HEAD + '#include "near.h"\n#ifdef ABSENT\n'
                 '#include "absent.h"\n#endif\n/*\n#include "absent.h" */\n' + MAIN)
                 .replace("\n", "\r\n"))
        self.put("src/near.h", '#ifndef NEAR\n#define NEAR\n#include <far.h>\n#endif')
        self.put("my lib/far.h", '\ufeff#include "near.h"\n#define VALUE 7.0\n')
        listing = self.compiled("src/a.frag", "-Imy lib", "-DABSENT", "-UABSENT", "--depfile", "d")
        self.assertIn("OpStore %color %float_7", listing)
        self.assertEqual(self.get("d"), b"out.spv: src/a.frag src/near.h my\\ lib/far.h\n")

    def test_guarded_headers_that_all_include_each_other(self):
        everything = "".join(f'#include "{n}.h"\n' for n in range(12))
        for n in range(12):
            self.put(f"{n}.h",
                     f"#ifndef H{n}\n#define H{n}\n{everything}float v{n} = {n};\n#endif\n")
        self.put("a.frag", HEAD + everything + MAIN)
        self.assertIn("OpStore %color %float_14", self.compiled("a.frag", "-DVALUE=v3+v11"))

    def test_errors_give_the_file_and_line(self):
        self.put("good.h", "\n\n\n")
        self.put("bad.h", "\nfloat x = nowhere;\n")
        self.put("self.h", '#include "self.h"\n')
        self.put("out.spv", "precious")
        for body, place in [("nonsense\n;", "a.frag:[34]:"),
                            ('#include "good.h"\nfloat x = nowhere;\n', "a.frag:4: 'nowhere'"),
                            ('#include "bad.h"\n', "bad.h:2: 'nowhere'"),
                            ('\n#include "gone.h"\n', "a.frag:4: .*gone.h"),
                            ('#include "self.h"\n', "self.h:1: .*nest")]:
            with self.subTest(body):
                self.put("a.frag", HEAD + body)
                errors = self.run_program("a.frag", "-o", "out.spv", status=1).errors
                self.assertRegex(errors, "^ERROR: " + place)
                self.assertEqual(self.get("out.spv"), b"precious")

    def test_pragmas_reach_the_compiler_whole(self):
        self.put("a.vert", "#version 450\n#pragma STDGL invariant(all)\n" + MAIN)
        self.assertIn("OpDecorate %color Invariant", self.compiled("a.vert", "-DVALUE=1"))

    def test_hlsl_is_legalized(self):
        self.put("a.frag.hlsl", HLSL)
        for flags in [[], ["-Od"]]:
            listing = self.compiled("a.frag.hlsl", "-e", "PixelMain", *flags)
            self.assertRegex(listing, r'OpEntryPoint Fragment %\w+ "PixelMain"')
            self.assertIn("OpImageSampleImplicitLod", listing)
        self.assertRegex(self.run_program("a.frag.hlsl", status=1).errors, "[Ee]ntry point")

    def test_versions(self):
        self.put("a.frag.glsl", HEAD + MAIN)
        for flags, version in [("-G", "1.0"), ("--target-env vulkan1.2", "1.5"),
                               ("--target-env vulkan1.1 --target-env spirv1.4", "1.4")]:
            listing = self.compiled("a.frag.glsl", "-DVALUE=1", *flags.split())
            self.assertIn("; Version: " + version, listing)
            self.assertIn("OriginLowerLeft" if flags == "-G" else "OriginUpperLeft", listing)

    def test_debug_information(self):
        self.put("a.frag", HEAD + MAIN)
        listing = self.compiled("a.frag", "-DVALUE=1", "-g")
        self.assertRegex(listing, r'(?s)(%\w+) = OpString "a.frag".*void main.*OpLine \1 4 ')
        self.assertIn("DebugSource", self.compiled("a.frag", "-DVALUE=1", "-gVS"))

    def test_text_output_from_standard_input(self):
        common = ["--stdin", "-S", "frag", "-DVALUE=1", "-o", "-"]
        binary, words, header = (
            self.run_program(*common, *flags, input=(HEAD + MAIN).encode()).stdout
            for flags in [[], ["-x"], ["--vn", "code"]])
        values = [int(word, 16) for word in re.findall(rb"0x\w+", words)]
        self.assertEqual(struct.pack(f"={len(values)}I", *values), binary)
        self.assertEqual(header, b"#pragma once\nconst uint32_t code[] = {\n" + words + b"};\n")

    def test_wrong_usage(self):
        for words, message in [(["a.txt"], "gives no stage"), ([], "no source"),
                               (["a.frag", "--vn", "a;b"], "C identifier"),
                               (["a.frag", "--sink-let"], "nearest known one")]:
            self.assertIn(message, self.run_program(*words, status=2).errors)
