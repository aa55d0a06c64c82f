// A runner, as tests/execution/runner/job.h describes them, for OpenGL 4.5 and OpenGL ES 3.1.
//
// A job's first item is the text of a shader, whose #version line chooses the API and whose binding
// is an index into `stages`. A job with no other item is only compiled and linked. Otherwise it
// is a compute shader, with buffers and scratch images.

#include "tests/execution/runner/job.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl32.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Driver {
    EGLDisplay display;
    EGLContext desktop, embedded;
    char log[4096];
} Driver;

static const GLenum stages[] = {GL_COMPUTE_SHADER,      GL_VERTEX_SHADER,
                                GL_TESS_CONTROL_SHADER, GL_TESS_EVALUATION_SHADER,
                                GL_GEOMETRY_SHADER,     GL_FRAGMENT_SHADER};

static EGLContext create_context(EGLDisplay display, EGLenum api, EGLint major, EGLint minor) {
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, major, EGL_CONTEXT_MINOR_VERSION, minor,
                              EGL_NONE};
    eglBindAPI(api);
    return eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
}

// Returns 0 if the shader is refused, and leaves the reason in the log.
static GLuint create_program(Driver *driver, const Item *shader) {
    char *text = calloc(shader->size + 1, 1);
    if (!text)
        abort();
    memcpy(text, shader->data, shader->size);
    bool is_embedded = strstr(text, " es\n") == text + strcspn(text, "\n") - strlen(" es");
    eglMakeCurrent(driver->display, EGL_NO_SURFACE, EGL_NO_SURFACE,
                   is_embedded ? driver->embedded : driver->desktop);
    GLuint program = glCreateShaderProgramv(stages[shader->binding], 1, &(const char *){text});
    free(text);
    GLint is_linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    if (is_linked)
        return program;
    glGetProgramInfoLog(program, sizeof driver->log, NULL, driver->log);
    glDeleteProgram(program);
    return 0;
}

// Returns the name of the buffer or the texture.
static GLuint bind_item(const Item *item) {
    GLuint name = 0;
    if (item->kind == ITEM_SCRATCH_IMAGE) {
        GLsizei side = (GLsizei)texture_side(item);
        glGenTextures(1, &name);
        glBindTexture(GL_TEXTURE_2D, name);
        glTexStorage2D(GL_TEXTURE_2D, 1, GL_R32UI, side, side);
        glBindImageTexture(item->binding, name, 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32UI);
    } else {
        GLenum kind = item->kind == ITEM_STORAGE ? GL_SHADER_STORAGE_BUFFER : GL_UNIFORM_BUFFER;
        glGenBuffers(1, &name);
        glBindBufferBase(kind, item->binding, name);
        glBufferData(kind, item->size, item->data, GL_DYNAMIC_READ);
    }
    return name;
}

static void read_back(Item *item, GLuint buffer) {
    glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    const void *bytes = glMapBufferRange(GL_COPY_READ_BUFFER, 0, item->size, GL_MAP_READ_BIT);
    if (bytes)
        memcpy(item->data, bytes, item->size);
    glUnmapBuffer(GL_COPY_READ_BUFFER);
}

static void dispatch(Job *job, GLuint program) {
    GLuint names[MAX_JOB_ITEMS] = {0};
    for (uint32_t at = 1; at < job->item_count; at++)
        names[at] = bind_item(&job->items[at]);
    glUseProgram(program);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    glUseProgram(0);
    for (uint32_t at = 1; at < job->item_count; at++) {
        if (job->items[at].kind == ITEM_STORAGE)
            read_back(&job->items[at], names[at]);
        if (job->items[at].kind == ITEM_SCRATCH_IMAGE)
            glDeleteTextures(1, &names[at]);
        else
            glDeleteBuffers(1, &names[at]);
    }
}

static const char *run_job(void *state, Job *job) {
    Driver *driver = state;
    if (!job->item_count || job->items[0].binding >= sizeof stages / sizeof *stages)
        return "OpenGL has no such stage";
    GLuint program = create_program(driver, &job->items[0]);
    if (!program)
        return driver->log;
    if (job->item_count > 1)
        dispatch(job, program);
    glDeleteProgram(program);
    return glGetError() == GL_NO_ERROR ? NULL : "a call to OpenGL failed";
}

int main(void) {
    static Driver driver;
    driver.display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    eglInitialize(driver.display, NULL, NULL);
    driver.desktop = create_context(driver.display, EGL_OPENGL_API, 4, 5);
    driver.embedded = create_context(driver.display, EGL_OPENGL_ES_API, 3, 1);
    if (!driver.desktop || !driver.embedded) {
        fputs("EGL has no contexts for OpenGL 4.5 and OpenGL ES 3.1\n", stderr);
        return EXIT_FAILURE;
    }
    return serve_jobs(run_job, &driver);
}
