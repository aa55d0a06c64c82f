"""What --target=webgpu ports without a warning, Chromium takes, and runs as lavapipe runs the
input."""

import os
import struct
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from browser import FOLDERS, READER_FLAGS, Browser
from cases import make_case
from chromium import Chromium
from demanding import DEVICE_LIMITS, NESTING_LIMITS, PREAMBLE, RESULT
from host import EXAMPLE, SHADERS, port
from jobs import compute_job, scene_with_array
from judges import JUDGES, Judges, difference
from runners import Job, Kind, Resource, Runner
from scene import DRAWINGS
from test_hazards import JOB, WORDS, Hazard
from toolchain import ROOT, VULKAN_RUNNER, ToolFailed, compile_file, compile_glsl

RECIPES = ([], ["-O"])
SEEDS = range(int(os.environ.get("PROGRAMS", 10)))
PICTURE_SIDE = 32
# The two filter with other precision, and round corners to other grids, which moves some edges.
TOLERANCE = 0.02
MOST_STRAY_PIXELS = 8
# Either may take a plain derivative to be coarse or fine.
FINE_DERIVATIVES = ("-DdFdx=dFdxFine", "-DdFdy=dFdyFine")


def setUpModule():
    global browser, lavapipe
    browser, lavapipe = Browser(), Runner(VULKAN_RUNNER)
    unittest.addModuleCleanup(browser.close)
    unittest.addModuleCleanup(lavapipe.close)


def ahead(function, items):
    """Each item with its result. Most of the time goes to starting glslang, which this overlaps."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        yield from zip(items, pool.map(function, items))


def silent_ports(module, flags=()):
    """By each recipe, unless spirv-hone refuses or warns."""
    for recipe in RECIPES:
        try:
            yield recipe, port(module, ["-Werror", *READER_FLAGS, *flags, *recipe])
        except ToolFailed as failure:
            if "status 1:" not in str(failure) or "a fault in" in str(failure):
                raise


def compile_hazard(hazard):
    """None where the toolchain is too old, which test-execution tells from a fault."""
    try:
        module = compile_file(hazard.path, environment=hazard.environment)
        hazard.validate(module)
        return module
    except ToolFailed:
        return None


def hazards():
    return [Hazard(path) for path in sorted((ROOT / "tests/execution/hazards").iterdir())]


class Computing(unittest.TestCase):
    def check(self, name, module, job, expected, comparable=lambda buffers: buffers):
        """Returns how many ports were run."""
        untouched = {item.binding: item.data for item in job.resources if item.kind == Kind.STORAGE}
        ports = list(silent_ports(module))
        for recipe, ported in ports:
            with self.subTest(name, flags=recipe):
                actual = comparable(untouched | browser.compute(ported, job))
                self.assertIsNone(difference(expected, actual))
        return len(ports)

    def test_hazards(self):
        ran = 0
        for hazard, module in ahead(compile_hazard, [h for h in hazards() if h.notes("expect")]):
            # test-execution holds lavapipe to the same words.
            words = [int(word) for word in hazard.notes("expect")[0].split("=")[1].split()]
            expected = {1: struct.pack(f"<{WORDS}I", *words, *[0] * (WORDS - len(words)))}
            ran += module is not None and self.check(hazard.path.name, module, JOB, expected)
        self.assertGreater(ran, 16)

    def test_layouts_and_descriptor_arrays(self):
        job = compute_job()
        for path, module in ahead(compile_file, sorted(SHADERS.glob("*.comp"))):
            self.assertEqual(self.check(path.name, module, job, lavapipe.compute(module, job)),
                             len(RECIPES), path.name)

    def test_random_programs(self):
        judges, ran = Judges(JUDGES), 0
        self.addCleanup(judges.close)
        for seed, case in ahead(lambda seed: make_case(seed, mode="webgpu"), SEEDS):
            if not case:
                continue
            expected = judges.outcome("lavapipe", case, case.module)
            if isinstance(expected, str):  # Mesa 22 refuses some valid programs.
                expected = judges.outcome("interpreter", case, case.module)
            ran += self.check(f"seed {seed}", case.module, case.program.job, expected,
                              case.program.comparable)
        self.assertGreater(ran, len(SEEDS))


def compile_pair(vertex):
    return [compile_file(path, FINE_DERIVATIVES) for path in (vertex, vertex.with_suffix(".frag"))]


def pixels_of(picture):
    return list(struct.iter_unpack("<4f", picture))


def count_strays(expected, actual):
    return sum(not all(abs(a - b) < TOLERANCE for a, b in zip(right, found, strict=True))
               for right, found in zip(expected, actual, strict=True))


class Drawing(unittest.TestCase):
    def test_pairs(self):
        scene = scene_with_array()
        pairs = [path for folder in (DRAWINGS, SHADERS, EXAMPLE, Path(__file__).parent / "shaders")
                 for path in sorted(folder.glob("*.vert"))]
        for path, modules in ahead(compile_pair, pairs):
            expected = pixels_of(lavapipe.draw(*modules, scene))
            self.assertGreater(len(set(expected)), 300, path.stem)
            flags = " ".join(Hazard(path).notes("flags")).split()
            for recipe in RECIPES:
                with self.subTest(path.stem, flags=recipe):
                    ports = [port(each, ["-Werror", *READER_FLAGS, *flags, *recipe])
                             for each in modules]
                    actual = pixels_of(browser.draw(*ports, scene))
                    self.assertLessEqual(count_strays(expected, actual), MOST_STRAY_PIXELS)


class Accepting(unittest.TestCase):
    def test_shaders_for_the_target(self):
        shaders = [Hazard(path) for path in sorted((ROOT / "tests/targets/shaders").iterdir())]
        shaders += [hazard for hazard in hazards() if not hazard.notes("expect")
                    and "--target=webgpu" in " ".join(hazard.notes("flags"))]
        accepted = 0
        for shader, module in ahead(compile_hazard, shaders):
            flags = [flag for flag in " ".join(shader.notes("flags")[:1]).split()
                     if flag.startswith(("--assume", "--webgpu-features"))]
            for recipe, ported in silent_ports(module, flags) if module else ():
                if browser.offers(ported.reflection):
                    with self.subTest(shader.path.name, flags=recipe):
                        self.assertIsNone(browser.refusal(ported.module, ported.reflection, True))
                        accepted += 1
        self.assertGreater(accepted, 40)

    def check_warning(self, ported):
        """A default device refuses the port if and only if it got a warning, and one with what the
        reflection requires takes it."""
        refusal = browser.refusal(ported.module, ported.reflection, False)
        self.assertEqual(bool(refusal), bool(ported.warnings), refusal or ported.warnings)
        needs = ported.reflection["required_limits"] or ported.reflection["required_features"]
        if needs and browser.offers(ported.reflection):
            self.assertIsNone(browser.refusal(ported.module, ported.reflection, True))

    def test_warnings_start_where_a_default_device_stops(self):
        def ported(pair):
            demand, amount = pair
            return port(demand.module(amount), READER_FLAGS)

        amounts = [(demand, demand.most + extra) for demand in DEVICE_LIMITS + NESTING_LIMITS
                   for extra in (0, demand.step) if not demand.flags]
        for (demand, amount), result in ahead(ported, amounts):
            with self.subTest(demand.limit, amount=amount):
                self.assertEqual(bool(result.warnings), amount > demand.most)
                self.check_warning(result)

    def test_warnings_of_stores(self):
        image = """layout(binding = 0, %s) uniform image2D picture;
            void main() { imageStore(picture, ivec2(0), imageLoad(picture, ivec2(1))); }"""
        sources = [(image % "r32f", "comp"), (image % "rgba8", "comp"), (image % "rg32f", "comp"),
                   (image % "r32f", "vert"), (RESULT + "void main() { result.x++; }", "vert")]
        for source, stage in sources:
            with self.subTest(source, stage=stage):
                self.check_warning(port(compile_glsl(PREAMBLE + source, stage), READER_FLAGS))


# The canvas as the page shows it, at the middle of each pixel of a smaller picture.
READ_CANVAS = f"""(async () => {{
  const image = new Image();
  image.src = 'data:image/png;base64,%s';
  await image.decode();
  const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
  context.drawImage(image, 0, 0);
  const middle = at => Math.floor((at + 0.5) * image.width / {PICTURE_SIDE});
  return Array.from({{length: {PICTURE_SIDE ** 2}}}, (_, at) => [...context.getImageData(
    middle(at %% {PICTURE_SIDE}), middle(Math.floor(at / {PICTURE_SIDE})), 1, 1).data]);
}})()"""


class Example(unittest.TestCase):
    def job_of(self, page):
        """What the page draws, for Vulkan."""
        scene = page.evaluate("""import('./scene.js').then(scene => Object.fromEntries(
            Object.entries(scene).map(([name, data]) => [name, [...new Uint8Array(data.buffer)]])))
            """)
        data = {name: bytes(values) for name, values in scene.items()}
        vertices = b"".join(vertex + bytes(16)
                            for (vertex,) in struct.iter_unpack("32s", data["vertices"]))
        return Job((Resource(Kind.VERTICES, vertices),
                    Resource(Kind.UNIFORM, data["camera"], binding=0),
                    Resource(Kind.TEXTURE, data["picture"], binding=1),
                    Resource(Kind.PUSH_CONSTANTS, data["pushConstants"])))

    def test_the_page_shows_what_vulkan_draws(self):
        page = Chromium(FOLDERS)
        self.addCleanup(page.close)
        page.open("example/")
        page.evaluate("import('./main.js').then(() => {})")
        self.assertEqual(page.evaluate("document.querySelector('#status').textContent"), "Drawn.")
        box = page.evaluate("document.querySelector('canvas').getBoundingClientRect().toJSON()")
        clip = {"scale": 1, **{key: round(box[key]) for key in ("x", "y", "width", "height")}}
        shot = page.ask("Page.captureScreenshot", clip=clip)["data"]
        shown = [[channel / 255 for channel in pixel[:3]]
                 for pixel in page.evaluate(READ_CANVAS % shot)]
        drawn = lavapipe.draw(*compile_pair(EXAMPLE / "sprite.vert"), self.job_of(page))
        expected = [pixel[:3] for pixel in pixels_of(drawn)]
        self.assertGreater(len(set(expected)), 100)
        self.assertLessEqual(count_strays(expected, shown), MOST_STRAY_PIXELS)
