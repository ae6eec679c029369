!macro companionCommand command
  nsExec::Exec '"$INSTDIR\resources\app\node_modules\node\bin\node.exe" "$INSTDIR\resources\app\out\cli\index.js" ${command}'
  Pop $0
!macroend

; Windows cannot replace the files of a running service.
!macro customInit
  !insertmacro companionCommand stop
!macroend

; Runs once the user has confirmed, while the files are still there. Settings, history and keys stay.
!macro customUnInstall
  ${ifNot} ${isUpdated}
    !insertmacro companionCommand uninstall
  ${endIf}
  !insertmacro companionCommand stop
!macroend
