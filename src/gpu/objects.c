// Buffers and textures.
#include "device.h"

nook_status nook_gpu_create_buffer(nook_gpu *gpu, size_t size, const void *data, GLuint *buffer) {
    const nook_gl *gl = &gpu->gl;
    *buffer = 0;
    if (size > gpu->max_buffer_size)
        return nook_gpu_fail(gpu, NOOK_ERROR_LIMIT, "a buffer needs %zu bytes; this GPU allows %zu",
                             size, gpu->max_buffer_size);
    gl->GenBuffers(1, buffer);
    gl->BindBuffer(GL_SHADER_STORAGE_BUFFER, *buffer);
    gl->BufferData(GL_SHADER_STORAGE_BUFFER, (GLsizeiptr)size, data, GL_DYNAMIC_COPY);
    nook_status status = nook_gpu_check(gpu);
    if (status == NOOK_OK && !data) {
        gl->ClearBufferData(GL_SHADER_STORAGE_BUFFER, GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE,
                            NULL);
        status = nook_gpu_check(gpu);
    }
    if (status == NOOK_OK) return NOOK_OK;
    gl->DeleteBuffers(1, buffer);
    *buffer = 0;
    return status;
}

void nook_gpu_write_buffer(nook_gpu *gpu, GLuint buffer, size_t offset, size_t size,
                           const void *data) {
    gpu->gl.BindBuffer(GL_SHADER_STORAGE_BUFFER, buffer);
    gpu->gl.BufferSubData(GL_SHADER_STORAGE_BUFFER, (GLintptr)offset, (GLsizeiptr)size, data);
}

void nook_gpu_read_buffer(nook_gpu *gpu, GLuint buffer, size_t offset, size_t size, void *data) {
    gpu->gl.MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    gpu->gl.BindBuffer(GL_SHADER_STORAGE_BUFFER, buffer);
    gpu->gl.GetBufferSubData(GL_SHADER_STORAGE_BUFFER, (GLintptr)offset, (GLsizeiptr)size, data);
}

nook_status nook_gpu_create_texture(nook_gpu *gpu, GLenum target, GLenum format, const int size[3],
                                    GLuint *texture) {
    const nook_gl *gl = &gpu->gl;
    *texture = 0;
    const int most = target == GL_TEXTURE_3D ? gpu->max_size_3d : gpu->max_size_2d;
    for (int axis = 0; axis < 3; axis++)
        if (size[axis] > most)
            return nook_gpu_fail(gpu, NOOK_ERROR_LIMIT,
                                 "a texture needs %d texels a side; this GPU allows %d", size[axis],
                                 most);
    gl->GenTextures(1, texture);
    nook_gpu_bind_texture(gpu, 0, target, *texture);
    gl->TexStorage3D(target, 1, format, size[0], size[1], size[2]);
    gl->TexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->TexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_R, GL_CLAMP_TO_EDGE);
    const nook_status status = nook_gpu_check(gpu);
    if (status == NOOK_OK) return NOOK_OK;
    gl->DeleteTextures(1, texture);
    *texture = 0;
    return status;
}

void nook_gpu_bind_texture(nook_gpu *gpu, GLuint unit, GLenum target, GLuint texture) {
    gpu->gl.ActiveTexture(GL_TEXTURE0 + unit);
    gpu->gl.BindTexture(target, texture);
    gpu->gl.BindSampler(unit, 0);
}

void nook_gpu_reset_pixel_state(nook_gpu *gpu) {
    static const GLenum zero_by_default[] = {
        GL_UNPACK_SWAP_BYTES, GL_UNPACK_ROW_LENGTH,  GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_PIXELS,
        GL_UNPACK_SKIP_ROWS,  GL_UNPACK_SKIP_IMAGES, GL_PACK_SWAP_BYTES,     GL_PACK_ROW_LENGTH,
        GL_PACK_IMAGE_HEIGHT, GL_PACK_SKIP_PIXELS,   GL_PACK_SKIP_ROWS,      GL_PACK_SKIP_IMAGES};
    for (size_t i = 0; i < sizeof zero_by_default / sizeof *zero_by_default; i++)
        gpu->gl.PixelStorei(zero_by_default[i], 0);
    gpu->gl.PixelStorei(GL_UNPACK_ALIGNMENT, 4);
    gpu->gl.PixelStorei(GL_PACK_ALIGNMENT, 4);
    gpu->gl.BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    gpu->gl.BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}
