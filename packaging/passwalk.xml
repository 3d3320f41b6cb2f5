<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-passwalk-session">
    <comment>PassWalk session</comment>
    <icon name="passwalk"/>
    <glob pattern="*.passwalk"/>
  </mime-type>
</mime-info>
