#version 430
// Blended by GL_MAX, a pixel keeps the furthest depth in each of the view's two directions.
layout(location = 0) in float depth;
layout(location = 0) out vec2 furthest;

void main() { furthest = vec2(depth, 1.0 - depth); }
