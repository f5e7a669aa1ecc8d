#include "drawn_surface.h"

enum { VERTEX_ATTRIBUTE, BLEND_ATTRIBUTE, ORIGIN_ATTRIBUTE = 3 };

nook_status nook_draw_surface(nook_surface_painter *painter, const nook_surface_mesh *mesh,
                              const int origin[3], int level) {
    if (!painter->program)
        painter->program = nook_gl_program("surface", &(nook_shader_options){.levels = true});
    if (!painter->program) return NOOK_ERROR_GL;
    nook_gl.UseProgram(painter->program);
    nook_gl_buffer(&painter->buffers[0], GL_ARRAY_BUFFER, mesh->vertices,
                   mesh->vertex_count * sizeof *mesh->vertices);
    nook_gl.VertexAttribIPointer(VERTEX_ATTRIBUTE, 3, GL_UNSIGNED_INT, 0, NULL);
    nook_gl.EnableVertexAttribArray(VERTEX_ATTRIBUTE);
    if (mesh->blends) {
        nook_gl_buffer(&painter->buffers[1], GL_ARRAY_BUFFER, mesh->blends,
                       mesh->vertex_count * sizeof *mesh->blends);
        nook_gl.VertexAttribPointer(BLEND_ATTRIBUTE, 2, GL_UNSIGNED_SHORT, GL_FALSE, 0, NULL);
        nook_gl.EnableVertexAttribArray(BLEND_ATTRIBUTE);
    }
    nook_gl.VertexAttribI4i(ORIGIN_ATTRIBUTE, origin[0], origin[1], origin[2], level);
    nook_gl_buffer(&painter->buffers[2], GL_ELEMENT_ARRAY_BUFFER, mesh->indices,
                   3 * mesh->triangle_count * sizeof *mesh->indices);
    nook_gl.DrawElements(GL_TRIANGLES, 3 * (GLsizei)mesh->triangle_count, GL_UNSIGNED_INT, NULL);
    nook_gl.DisableVertexAttribArray(BLEND_ATTRIBUTE);
    return NOOK_OK;
}
