#include <nook/base.h>

const char *nook_status_string(nook_status status) {
    switch (status) {
    case NOOK_OK: return "no error";
    case NOOK_ERROR_ARGUMENT: return "a required argument is NULL";
    case NOOK_ERROR_VALUE: return "an option or argument has a value that it cannot take";
    case NOOK_ERROR_MEMORY: return "out of memory";
    case NOOK_ERROR_SIMD: return "this CPU cannot run the instruction set asked for";
    case NOOK_ERROR_BUFFER_SIZE: return "the output buffer is too small";
    case NOOK_ERROR_TEXTURE_RANGE: return "a texture id is over 511, too big for 32-bit vertices";
    case NOOK_ERROR_BLOCK_ID: return "a block id is over 65535";
    case NOOK_ERROR_BLOCK_ENTRY: return "an entry of the block table has a field out of range";
    case NOOK_ERROR_VIEW_SIZE: return "a view's size is not 1..32, or its id width not 1, 2 or 4";
    case NOOK_ERROR_VIEW_STRIDE: return "a view's strides overlap or misalign its cells";
    case NOOK_ERROR_HALO: return "the halo is thinner than the options need";
    case NOOK_ERROR_ATLAS_SIZE: return "the atlas needs more rows than it may have";
    case NOOK_ERROR_NO_LIGHT: return "light was asked of a view or world that has none";
    case NOOK_ERROR_COORDINATE_RANGE: return "a coordinate is out of range";
    case NOOK_ERROR_NOT_FINITE: return "a number in the input is NaN or infinite";
    case NOOK_ERROR_NOT_LOADED: return "the chunk is not loaded";
    case NOOK_ERROR_INDEX_RANGE: return "a triangle has a vertex index that is out of range";
    case NOOK_ERROR_NO_UVS: return "the mesh has no UVs with any area; unwrap it or bake vertices";
    case NOOK_ERROR_UV_REPEATS:
        return "the UVs repeat too often for a map; unwrap or bake vertices";
    case NOOK_ERROR_FORMAT: return "the data is not in the expected format";
    case NOOK_ERROR_VERSION: return "the data has a version that this Nook cannot read";
    case NOOK_ERROR_TRUNCATED: return "the data is cut short";
    case NOOK_ERROR_DAMAGED: return "the data is damaged";
    case NOOK_ERROR_LIMIT: return "the input is past a limit";
    case NOOK_ERROR_FILE: return "a file could not be read or written";
    case NOOK_ERROR_GL_CONTEXT: return "there is no OpenGL context";
    case NOOK_ERROR_GL_VERSION: return "the context is not desktop OpenGL 4.3 or later";
    case NOOK_ERROR_GL: return "OpenGL reported an error";
    case NOOK_ERROR_NO_COLOR:
        return "this call, AO mode or device cannot carry colour; use another, or white lamps";
    case NOOK_ERROR_CANCELLED: return "cancelled";
    case NOOK_ERROR_UNSAVED: return "the chunk has writes that are not saved";
    case NOOK_ERROR_NEEDS_CPU: return "the chunk has shapes, which only the CPU mesher meshes";
    case NOOK_ERROR_MAP_FULL: return "the map is too small for so many separate faces";
    }
    return "unknown status";
}
