#pragma once

// Linux's libGL exports every function of OpenGL 3.3, so none needs to be loaded by name.
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
