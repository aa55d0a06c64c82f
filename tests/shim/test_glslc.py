"""glslc-hone on a table of command lines. Where GLSLC names glslc, that must agree too."""

import os
import shlex
import shutil
import subprocess
import unittest

from harness import BUILD, ProgramTest

GLSLC = os.environ.get("GLSLC") or shutil.which("glslc")

FRAGMENT = """\
#version 450
#include "inc/a.h"
#ifdef LIBRARY
#include <library.h>
#endif
layout(location = 0) out vec4 colour;
void main() { colour = vec4(A + b()); }
"""
VERTEX = "#version 450\nvoid main() { gl_Position = vec4(1); }\n"
PRAGMA = VERTEX.replace("void", "#pragma shader_stage(vertex)\nvoid")
SOURCES = {
    "a.frag": FRAGMENT,
    "inc/a.h": '#define A 1.0\n#include "b.h"\n',
    "inc/b.h": "float b() { return 2.0; }\n",
    "lib/library.h": "// nothing\n",
    "sub/v.vert": VERTEX,
    "v.glsl": VERTEX,
    "v.txt": VERTEX,
    "r.rgen": "#version 460\n#extension GL_EXT_ray_tracing : require\nvoid main() {}\n",
    "pragma.glsl": PRAGMA,
    "pragma.frag": PRAGMA,
    "twice.glsl": PRAGMA + "#pragma shader_stage(compute)\n",
    "late.glsl": VERTEX + "#pragma shader_stage(vertex)\n",
    "bare.vert": "void main() { gl_Position = vec4(1); }\n",
    "macro.vert": "#version 450\nvoid main() { gl_Position = vec4(N); }\n",
    "warns.vert": "#version 450\n#extension GL_NOT_there : warn\nvoid main() {}\n",
    "needs.comp": "#version 450\n#extension GL_NOT_there : require\nvoid main() {}\n",
    "wrong.vert": "#version 450\n#extension GL_NOT_there : warn\nvoid main() { x = 1; y = 2; }\n",
    "stops.vert": "#version 450\n#error no\n",
    "far.vert": '#version 450\n#include "inc/up.h"\nvoid main() {}\n',
    "inc/up.h": '#include "beside-main.h"\n',
    "beside-main.h": "\n",
    "bad.vert": '#version 450\n#include "inc/bad.h"\nvoid main() {}\n',
    "inc/bad.h": "\nfloat f() { return z; }\n",
    "loose.frag": """#version 450
        uniform texture2D t; uniform sampler s; uniform U { vec2 uv; }; buffer B { vec4 v; };
        layout(rgba8) uniform readonly image2D i; out vec4 c;
        layout(binding = 9) uniform sampler2D unused;
        void main() { c = texture(sampler2D(t, s), uv) + min(v, imageLoad(i, ivec2(0))); }
        """,
    "p.hlsl": """Texture2D t : register(t1); SamplerState s : register(s2);
        RWStructuredBuffer<float> u : register(u3); cbuffer C : register(b4) { half k; };
        float4 get(Texture2D x, float2 uv) { return x.Sample(s, uv); }
        float4 Pixel(float2 uv : UV) : SV_Target { return get(t, uv) * u[0] * k; }
        float4 main(float4 p : P) : SV_Position { return p; }
        """,
}
LOOSE = "loose.frag -fauto-bind-uniforms -fauto-map-locations"
PIXEL = "-fshader-stage=frag -fentry-point=Pixel p.hlsl"
INCLUDES = "a.frag inc/a.h inc/b.h"

# Each command line, with the files that it makes. Standard input is VERTEX.
SUCCEEDING = {
    "a.frag": "a.spv",
    "a.frag -o x.bin": "x.bin",
    "a.frag -ox.bin -O": "x.bin",
    "a.frag -o -": "",
    "-c a.frag sub/v.vert -Os": "a.frag.spv v.vert.spv",
    "-c r.rgen --target-env=vulkan1.2": "r.spv",
    "-c -fshader-stage=vertex v.glsl v.txt -fshader-stage=frag a.frag": "a.frag.spv v.spv",
    "-S a.frag sub/v.vert": "a.frag.spvasm v.vert.spvasm",
    "-S -c -g -O a.frag": "a.frag.spvasm",
    "-E a.frag sub/v.vert": "",
    "-E v.glsl": "",
    "-S -E a.frag -o a.i": "a.i",
    "-fshader-stage=vert -": "a.spv",
    "-fshader-stage=vert -c -MD -": "-.spv -.spv.d",
    "pragma.glsl": "a.spv",
    "pragma.frag": "a.spv",
    "macro.vert -DN=oops -DN=2": "a.spv",
    "macro.vert '-DF(x)=x+1' '-DN=F(2)'": "a.spv",
    "a.frag -DLIBRARY -I lib -MD": "a.frag.spv.d a.spv",
    "a.frag -DLIBRARY -Ilib/ -MD -o x.spv": "x.spv x.spv.d",
    "a.frag -MD -MF x.d -MT 'one two' -S": "a.frag.spvasm x.d",
    "-c -MD a.frag sub/v.vert": "a.frag.spv a.frag.spv.d v.vert.spv v.vert.spv.d",
    "-E -MD a.frag": "a.frag.spv.d",
    "-M a.frag sub/v.vert": "",
    "-MM a.frag -o x.d": "x.d",
    "-M warns.vert -MT t": "",
    "far.vert -I.": "a.spv",
    "bare.vert -std=450core": "a.spv",
    "bare.vert -std=310es": "a.spv",
    "sub/v.vert -std=460": "a.spv",
    "warns.vert": "a.spv",
    "warns.vert -w": "a.spv",
    "warns.vert -w -Werror": "a.spv",
    "a.frag -O -O0": "a.spv",
    "a.frag --target-env=vulkan1.1": "a.spv",
    "a.frag --target-env=vulkan1.3 -O": "a.spv",
    "a.frag --target-spv=spv1.4 --target-env=vulkan1.2 -O": "a.spv",
    "a.frag --target-env=opengl -O": "a.spv",
    "a.frag -mfmt=c": "a.spv",
    "-c a.frag -mfmt=num": "a.frag.spv",
    f"{LOOSE} -fnan-clamp": "a.spv",
    f"{LOOSE} -O": "a.spv",
    f"{LOOSE} -O -fpreserve-bindings": "a.spv",
    f"{LOOSE} -ftexture-binding-base 10 -fsampler-binding-base 20 -fubo-binding-base 30"
    " -fssbo-binding-base frag 40 -fimage-binding-base vert 50": "a.spv",
    f"{LOOSE} -fauto-combined-image-sampler": "a.spv",
    f"{PIXEL} -c": "p.spv",
    f"{PIXEL} -O -fhlsl-iomap -fuav-binding-base 10 -fcbuffer-binding-base 20": "a.spv",
    f"{PIXEL} -fhlsl-functionality1 -fhlsl-offsets": "a.spv",
    f"{PIXEL} -fhlsl-16bit-types --target-env=vulkan1.1": "a.spv",
    "-fshader-stage=vert -finvert-y p.hlsl": "a.spv",
    "-x hlsl -fshader-stage=vert p.hlsl -x glsl v.glsl -c": "p.spv v.spv",
}
# Each with a part of its message.
FAILING = {
    "": "glslc: error: no input files",
    "gone.vert": "cannot open input file: 'gone.vert'",
    "a.frag sub/v.vert": "linking multiple files is not supported",
    "-c a.frag sub/v.vert -o x": "cannot specify -o when generating multiple",
    "a.frag -o gone/x": "cannot open output file: 'gone/x'",
    "a.frag -o": "argument to '-o' is missing",
    "v.glsl": ".glsl file encountered but no -fshader-stage specified ahead",
    "v.glsl -fshader-stage=vert": "no -fshader-stage specified ahead",
    "v.txt": "file not recognized",
    "-": "-fshader-stage required when input is from standard input",
    "-c -fshader-stage=vert - -": "more than once",
    "-fshader-stage=pixel a.frag": "stage not recognized: 'pixel'",
    "twice.glsl": "conflicting stages",
    "late.glsl": "must appear before any non-preprocessing code",
    "bad.vert -std=450": "inc/bad.h:2: error",
    "wrong.vert -std=310es": "wrong.vert:3: error",
    "-x c a.frag": "language not recognized: 'c'",
    "a.frag -O2": "invalid value '2' in '-O2'",
    "a.frag -std=451": "invalid value '451' in '-std=451'",
    "a.frag --target-env=metal": "invalid value 'metal' in '--target-env=metal'",
    "a.frag --target-spv=1.3": "invalid value '1.3' in '--target-spv=1.3'",
    "a.frag -mfmt=hex": "invalid value 'hex' in '-mfmt=hex'",
    "a.frag -mfmt=c -S": "cannot emit output",
    "a.frag -DGL_X": "names beginning with 'GL_' cannot be defined: -DGL_X",
    "a.frag -fubo-binding-base x": "invalid offset value x for -fubo-binding-base",
    "a.frag -MF x.d": "you must specify either -M (-MM) or -MD",
    "a.frag -M -MD": "both -M (or -MM) and -MD are specified",
    "-c a.frag sub/v.vert -MD -MT t": "only one input file is allowed",
    "a.frag -UX": "unknown argument: '-UX'",
    "a.frag --verify": "unsupported option: '--verify'",
    "a.frag -DLIBRARY": "a.frag:4: error: '#include' :",
    "far.vert": "inc/up.h:1: error: '#include' :",
    "bad.vert": "inc/bad.h:2: error: 'z' : undeclared identifier\n",
    "bare.vert": "bare.vert: error: #version: Desktop shaders",
    "-E stops.vert": "stops.vert:2: error: '#error' : no\n",
    "-M stops.vert": "1 error generated.\n",
    "-o - needs.comp": "extension not supported: GL_NOT_there",
    "warns.vert -Werror": "warns.vert:2: error: '#extension' : extension not supported",
    "wrong.vert -MD": "wrong.vert:3: error: 'y' : undeclared identifier\n"
                      "1 warning and 2 errors generated.\n",
    "-c wrong.vert a.frag": "wrong.vert:2: warning: '#extension'",
    "loose.frag": "error: 'binding'",
}
# What a module shows of the flags.
TELLING = ("OpCapability", "OpExtension", "OpDecorate", "OpEntryPoint", "; Version", "OpFNegate",
           "NMin", "OpTypeSampler")


def rules(text):
    """glslc lists includes in no order."""
    return [(line.split(": ")[0], sorted(line.split(": ")[1].split()))
            for line in text.decode().splitlines()]


@unittest.skipUnless((BUILD / "glslc-hone").exists(), "built without glslang")
class Glslc(ProgramTest):
    program = "glslc-hone"

    def setUp(self):
        super().setUp()
        for name, text in SOURCES.items():
            self.put(name, text)

    def outcome(self, line, program=BUILD / "glslc-hone"):
        done = subprocess.run([program, *shlex.split(line)], cwd=self.folder, timeout=120,
                              input=VERTEX.encode(), capture_output=True)
        done.errors = done.stderr.decode()
        done.made = {name: self.get(name) for name in self.files() if name not in SOURCES}
        for name in done.made:
            (self.folder / name).unlink()
        self.assertNotIn("Sanitizer", done.errors)
        return done

    def traits(self, module):
        lines = self.module_text(module).splitlines()
        words = (" ".join(word for word in line.split() if word[0] != "%")
                 for line in lines if any(telling in line for telling in TELLING))
        return module[4:8], sorted(words)

    def module_text(self, module):
        return self.run_program("-S", "--validate=none", program="spirv-hone",
                                input=module).stdout.decode()

    def test_command_lines_that_succeed(self):
        for line, names in SUCCEEDING.items():
            with self.subTest(line):
                done = self.outcome(line)
                self.assertEqual((done.returncode, list(done.made)), (0, names.split()),
                                 done.errors)
                self.compare_with_glslc(line, done)

    def test_command_lines_that_fail(self):
        for line, message in FAILING.items():
            with self.subTest(line):
                done = self.outcome(line)
                self.assertEqual(done.returncode, 1)
                self.assertIn(message, done.errors)
                self.compare_with_glslc(line, done)

    def compare_with_glslc(self, line, ours):
        if not GLSLC:
            return
        theirs = self.outcome(line, GLSLC)
        self.assertEqual(ours.returncode, theirs.returncode, theirs.errors)
        self.assertEqual(bool(ours.stdout), bool(theirs.stdout))
        self.assertIn(FAILING.get(line, ""), theirs.errors)
        if line in SUCCEEDING:
            self.assertEqual(ours.errors, theirs.errors)
        if line.startswith("-M "):
            self.assertEqual(rules(ours.stdout), rules(theirs.stdout))
        self.assertEqual(list(ours.made), list(theirs.made))
        for name, contents in ours.made.items():
            if name.endswith(".d"):
                self.assertEqual(rules(contents), rules(theirs.made[name]))
            elif contents.startswith(b"\x03\x02\x23\x07"):
                self.assertEqual(self.traits(contents), self.traits(theirs.made[name]))

    def test_depfiles(self):
        self.assertEqual(self.outcome("-M a.frag").stdout.decode(), f"a.frag.spv: {INCLUDES}\n")
        made = self.outcome("a.frag -DLIBRARY -Ilib -MD -o 'x y'").made
        self.assertEqual(rules(made["x y.d"]), [("x\\ y", [*INCLUDES.split(), "lib/library.h"])])

    def test_text_formats_hold_the_words(self):
        module = self.outcome("a.frag -o -").stdout
        numbers = self.outcome("a.frag -o - -mfmt=num").stdout.decode()
        self.assertEqual(b"".join(int(word, 16).to_bytes(4, "little")
                                  for word in numbers.split(",")), module)
        self.assertEqual(self.outcome("a.frag -o - -mfmt=c").stdout.decode(),
                         "{" + numbers.rstrip() + "}\n")

    def test_preprocessed_text_compiles_to_the_same_with_its_places(self):
        self.run_program("-E", "a.frag", "-o", "e.frag")
        self.assertEqual(self.run_program("e.frag", "-O", "-o", "-").stdout,
                         self.run_program("a.frag", "-O", "-o", "-").stdout)
        self.run_program("-E", "bad.vert", "-o", "e.vert")
        self.assertIn("inc/bad.h:2: error", self.run_program("e.vert", status=1).errors)
        self.assertTrue(self.outcome("-E -DN=2 macro.vert").stdout.startswith(b"#version"))

    def test_flags_reach_the_module(self):
        for line, flag, text in (
                ("a.frag -O", "-g", "OpLine"),
                ("a.frag -O", "-O0", "OpFunctionCall"),
                (LOOSE, "-fnan-clamp", "NMin"),
                (LOOSE, "-fssbo-binding-base fragment 40", "Binding 40"),
                (f"{LOOSE} -O", "-fpreserve-bindings", "Binding 9"),
                (f"{LOOSE} -fimage-binding-base vert 50", "-fimage-binding-base 50", "Binding 50"),
                (PIXEL, "-fhlsl_functionality1", "SPV_GOOGLE_hlsl_functionality1"),
                (PIXEL, "-fhlsl-16bit-types", "OpTypeFloat 16"),
                ("-fshader-stage=vert p.hlsl", "-finvert-y", "OpFNegate")):
            with self.subTest(flag):
                self.assertNotIn(text, self.outcome(f"{line} -S -o -").stdout.decode())
                self.assertIn(text, self.outcome(f"{line} {flag} -S -o -").stdout.decode())

    def test_the_variable_adds_flags(self):
        def errors(flags, status):
            return self.run_program("a.frag", "-O", status=status,
                                    env={**os.environ, "SPIRV_HONE_FLAGS": flags}).errors

        self.assertIn("more than", errors("--verify --max-bytes 8", 1))
        self.assertIn("SPIRV_HONE_FLAGS", errors("--nonsense", 1))

    def test_a_source_is_never_overwritten(self):
        self.assertIn("would overwrite", self.outcome("a.frag -o inc/a.h").errors)
