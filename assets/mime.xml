<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="model/obj"><comment>OBJ model</comment><glob pattern="*.obj" weight="60"/></mime-type>
  <mime-type type="model/stl"><comment>STL model</comment><glob pattern="*.stl" weight="60"/></mime-type>
  <mime-type type="model/3mf"><comment>3MF model</comment><glob pattern="*.3mf" weight="60"/></mime-type>
  <mime-type type="model/gltf+json"><comment>glTF model</comment><glob pattern="*.gltf" weight="60"/></mime-type>
  <mime-type type="model/gltf-binary"><comment>GLB model</comment><glob pattern="*.glb" weight="60"/></mime-type>
  <mime-type type="model/x-ply"><comment>PLY model</comment><glob pattern="*.ply" weight="60"/></mime-type>
  <mime-type type="model/x-off"><comment>OFF model</comment><glob pattern="*.off" weight="60"/></mime-type>
  <mime-type type="model/x-fbx"><comment>FBX model</comment><glob pattern="*.fbx" weight="60"/></mime-type>
</mime-info>
